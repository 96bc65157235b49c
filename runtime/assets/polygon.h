// Triangulates a polygon. assimp's own triangulation is not used, because it fills in the notches
// of some concave polygons.
#ifndef ND_POLYGON_H
#define ND_POLYGON_H

#include "nadir/values.h"

// `polygon` holds `count` indices into `vertices`, and is overwritten. Writes `count` - 2
// triangles, as three indices each, with the same winding as the polygon.
void nd_triangulate(const nd_vec3 *vertices, uint32_t *polygon, uint32_t count,
                    uint32_t *triangles);

#endif
