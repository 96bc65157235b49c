// Distance and sphere-cast queries against one subshape: a convex shape, one part of a compound, or
// one triangle. Characters are moved with these queries.
//
// Unless stated otherwise, every vector is in world axes, relative to the origin that was given to
// nd_visit_subshapes.
#ifndef ND_PIECE_H
#define ND_PIECE_H

#include "convex.h"

// A capsule: a segment with a radius. If the two ends are equal, the capsule is a sphere.
typedef struct nd_round {
    nd_vec3 ends[2];
    float radius;
} nd_round;

typedef struct nd_piece {
    const nd_convex *convex;    // NULL if the subshape is a triangle.
    nd_mat3 axes;               // For a convex subshape, rotates its local space into world axes.
    nd_vec3 origin;             // For a convex subshape, the search's origin in its local space.
    nd_vec3 corners[3], normal; // Set only for a triangle.
} nd_piece;

// Where a subshape is closest to a capsule.
typedef struct nd_nearness {
    nd_vec3 normal; // Points out of the subshape.
    nd_vec3 point;  // Lies on the subshape.
    float gap;      // The distance to the capsule's surface; negative when they overlap.
} nd_nearness;

// Finds where the subshape is closest to the capsule. Returns false if the gap exceeds `margin`, or
// if the capsule is behind a triangle.
bool nd_piece_near(const nd_piece *subshape, nd_round capsule, float margin, nd_nearness *closest);

typedef enum nd_drop {
    ND_DROP_MISSES,
    ND_DROP_LANDS,
    ND_DROP_BURIED, // The sphere overlaps the subshape before it has moved.
} nd_drop;

// Casts a sphere in the direction opposite to `up`, by at most `*distance`. On a hit, sets
// `*distance` to how far the sphere moved and `*closest` to the contact.
nd_drop nd_piece_drop(const nd_piece *subshape, nd_vec3 center, float radius, nd_vec3 up,
                      float *distance, nd_nearness *closest);

// Of the faces that meet at a closest point, returns the normal of the one that faces most nearly
// `up`. On a curved surface, returns the closest point's own normal.
nd_vec3 nd_piece_flattest(const nd_piece *subshape, const nd_nearness *closest, nd_vec3 up);

#endif
