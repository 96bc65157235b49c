// Cutting a polygon into triangles. assimp's own way fills the notches of some concave ones.
#ifndef ND_POLYGON_H
#define ND_POLYGON_H

#include "nadir/values.h"

// Writes `count` - 2 triangles, which turn as the polygon does. It uses up `ring`.
void nd_triangulate(nd_vec3 *ring, uint32_t count, nd_vec3 *triangles);

#endif
