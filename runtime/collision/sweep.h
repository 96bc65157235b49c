// Shape casts and distance queries between two whole shapes.
#ifndef ND_SWEEP_H
#define ND_SWEEP_H

#include "subshape_pairs.h"

typedef struct nd_shape_hit {
    float time;        // The fraction of the travel. 0 if the shapes overlap from the start.
    float gap;         // The gap at that time; negative when the shapes overlap.
    nd_vec3 normal;    // Points out of A.
    nd_point point;    // Lies on A.
    uint32_t subshape; // A's triangle or part.
} nd_shape_hit;

// Moves B along the query's travel, and finds the first time at which it overlaps A by `depth`.
// Returns false if it never does. B does not hit the back of a triangle, or anything that it only
// touches while sliding along or moving away. The query's margin is ignored.
bool nd_sweep(nd_collision_query query, float depth, nd_shape_hit *hit);

// Finds where the shapes are nearest, or overlap most deeply. Returns false unless the gap there is
// under the query's margin. Both sides of a triangle count, and the query's travel is ignored.
bool nd_find_nearest(nd_collision_query query, nd_shape_hit *nearest);

// Whether the shapes overlap, as nd_find_nearest would say, but stopping at the first subshape that
// does. The query must have no travel and no margin.
bool nd_shapes_overlap(const nd_collision_query *query);

// Given the `hit` of shapes that overlap, sets its normal and gap to those of the way out of A's
// surface as a whole. If B is behind all the triangles that it overlaps, `hit` is left as it is.
void nd_find_way_out(nd_collision_query query, nd_shape_hit *hit);

#endif
