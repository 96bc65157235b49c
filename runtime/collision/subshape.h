// Distance and sphere-cast queries against one subshape: a convex shape, one part of a compound, or
// one triangle. Characters are moved with these queries.
//
// Unless stated otherwise, every vector is in world axes, relative to the origin that was given to
// nd_visit_subshapes.
#ifndef ND_SUBSHAPE_H
#define ND_SUBSHAPE_H

#include "convex.h"

// A capsule: a segment with a radius. If the two ends are equal, the capsule is a sphere.
typedef struct nd_capsule {
    nd_vec3 ends[2];
    float radius;
} nd_capsule;

typedef struct nd_subshape {
    const nd_convex *convex;    // NULL if the subshape is a triangle.
    nd_mat3 axes;               // For a convex subshape, rotates its local space into world axes.
    nd_vec3 origin;             // For a convex subshape, the search's origin in its local space.
    nd_vec3 corners[3], normal; // Set only for a triangle.
    uint32_t index; // The index of the triangle or the part, or 0 for a whole convex shape.
} nd_subshape;

// Where a subshape is closest to a capsule.
typedef struct nd_closest_point {
    nd_vec3 normal; // Points out of the subshape.
    nd_vec3 point;  // Lies on the subshape.
    float gap;      // The distance to the capsule's surface; negative when they overlap.
} nd_closest_point;

// Finds where the subshape is closest to the capsule. Returns false if the gap exceeds `margin`, or
// if the capsule is behind a triangle.
bool nd_subshape_closest_point(const nd_subshape *subshape, nd_capsule capsule, float margin,
                               nd_closest_point *closest);

typedef enum nd_drop_result {
    ND_DROP_MISS,
    ND_DROP_HIT,
    ND_DROP_INITIAL_OVERLAP, // The sphere overlaps the subshape before it has moved.
} nd_drop_result;

// Casts a sphere in the direction opposite to `up`, by at most `*distance`. On a hit, sets
// `*distance` to how far the sphere moved and `*closest` to the contact.
nd_drop_result nd_subshape_drop_sphere(const nd_subshape *subshape, nd_vec3 center, float radius,
                                       nd_vec3 up, float *distance, nd_closest_point *closest);

// Of the faces that meet at a closest point, returns the normal of the one that faces most nearly
// `up`. On a curved surface, returns the closest point's own normal.
nd_vec3 nd_subshape_flattest_normal(const nd_subshape *subshape, const nd_closest_point *closest,
                                    nd_vec3 up);

#endif
