// Tests whether a point is inside a convex shape or a compound.
#ifndef ND_CONTAINMENT_H
#define ND_CONTAINMENT_H

#include "shape_data.h"

// `point` is in the shape's local space. A point on the surface counts as inside despite rounding,
// so shapes that are placed side by side leave no crack between them.
bool nd_shape_contains(const nd_shape *shape, nd_vec3 point);

// Whether `point` is inside an untransformed convex shape that is enlarged by `tolerance` metres.
bool nd_convex_contains(const nd_convex *convex, nd_vec3 point, float tolerance);

#endif
