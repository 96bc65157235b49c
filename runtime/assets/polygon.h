// Triangulates a polygon. assimp's own triangulation is not used, because it fills in the notches
// of some concave polygons.
#ifndef ND_POLYGON_H
#define ND_POLYGON_H

#include "nadir/values.h"

// Writes `count` - 2 triangles, as three corners each, with the same winding as the polygon. The
// contents of `polygon` are overwritten.
void nd_triangulate(nd_vec3 *polygon, uint32_t count, nd_vec3 *triangles);

#endif
