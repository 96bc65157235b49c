// Two convex shapes, one of which moves in a straight line: the state that speculative contacts and
// time-of-impact searches work on.
#ifndef ND_MOVING_PAIR_H
#define ND_MOVING_PAIR_H

#include "separating_axis.h"

// Everything is in the local space of the fixed shape.
typedef struct nd_moving_pair {
    const nd_convex *fixed;
    nd_transformed_convex *moving;
    nd_vec3 travel;    // The moving shape's whole displacement.
    float margin;      // Points become contacts if they come within this distance.
    float graze_depth; // An overlap up to this deep, in passing, is not a collision.

    // The results of nd_advance_to_contact and nd_advance_to_impact.
    nd_axis axis;      // The order of its shapes is given by nd_moving_is_first.
    float time;        // The fraction of `travel` by which `moving` has been advanced.
    float initial_gap; // The gap before `moving` was advanced.
} nd_moving_pair;

// Whether the moving shape is shape A of the axis. The geometry routines need a shape with faces
// first. A triangle also goes before a solid, so that a tie between axes goes to the mesh.
static inline bool nd_moving_is_first(const nd_moving_pair *pair) {
    const nd_convex *moving = &pair->moving->convex;
    return moving->vertex_count == 3 || (pair->fixed->face_count == 0 && moving->face_count > 0);
}

// How much the gap along the axis shrinks over the whole travel.
static inline float nd_closing_distance(const nd_moving_pair *pair) {
    float projection = nd_dot(pair->axis.normal, pair->travel);
    return nd_moving_is_first(pair) ? projection : -projection;
}

// Sets the axis for the shapes' current positions. The search may stop at any axis whose gap
// exceeds `max_gap`.
static inline void nd_update_axis(nd_moving_pair *pair, float max_gap) {
    const nd_convex *moving = &pair->moving->convex, *fixed = pair->fixed;
    pair->axis = nd_moving_is_first(pair) ? nd_find_separating_axis(moving, fixed, max_gap)
                                          : nd_find_separating_axis(fixed, moving, max_gap);
}

// The normal of the axis, directed into the fixed shape.
static inline nd_vec3 nd_normal_into_fixed(const nd_moving_pair *pair) {
    return nd_moving_is_first(pair) ? pair->axis.normal : nd_negate(pair->axis.normal);
}

#endif
