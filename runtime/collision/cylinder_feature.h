// The part of a cylinder that meets another shape, as a shape that can be clipped.
#ifndef ND_CYLINDER_FEATURE_H
#define ND_CYLINDER_FEATURE_H

#include "convex.h"

#define ND_CAP_CORNERS 8

typedef struct nd_cylinder_feature {
    nd_convex convex;
    nd_vec3 vertices[ND_CAP_CORNERS];
    nd_plane plane;
} nd_cylinder_feature;

// A cap, as one face with a corner at the rim's leading point, or else a capsule that leads
// with the same line as the side does.
const nd_convex *nd_leading_feature(const nd_convex *cylinder, nd_vec3 direction,
                                    nd_cylinder_feature *feature);

#endif
