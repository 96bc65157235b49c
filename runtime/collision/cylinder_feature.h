// Approximates the part of a cylinder that touches another shape by a polygon or a capsule, which
// contact generation can clip.
#ifndef ND_CYLINDER_FEATURE_H
#define ND_CYLINDER_FEATURE_H

#include "convex.h"

#define ND_CAP_CORNERS 8 // A cap is approximated by an octagon.

// Storage for the shape that nd_cylinder_support_feature returns.
typedef struct nd_cylinder_feature {
    nd_convex convex;
    nd_vec3 vertices[ND_CAP_CORNERS];
    nd_plane plane;
} nd_cylinder_feature;

// Returns the part of the cylinder that faces `direction`, stored in `feature`. Within 45 degrees
// of the axis, the result is a cap: one face, with a corner at the rim's farthest point. Otherwise
// the result is a capsule whose farthest line is the same as that of the cylinder's side.
const nd_convex *nd_cylinder_support_feature(const nd_convex *cylinder, nd_vec3 direction,
                                             nd_cylinder_feature *feature);

#endif
