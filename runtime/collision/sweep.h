// Where one shape, moving in a straight line, first strikes another; and how far apart two are.
#ifndef ND_SWEEP_H
#define ND_SWEEP_H

#include "part_pairs.h"

typedef struct nd_strike {
    float time;     // The share of the travel. 0 if they overlap from the start.
    float gap;      // There.
    nd_vec3 normal; // Out of A.
    nd_point point; // On A.
} nd_strike;

// The first time that B overlaps A by `depth`. The back of a triangle is not struck, and neither is
// something that B only touches as it slides or leaves. The query's margin is not used.
bool nd_sweep(nd_collision_query query, float depth, nd_strike *strike);

// The nearest or deepest place, if the gap there is under the query's margin. Both sides of a
// triangle count, and the query's travel is not used.
bool nd_find_nearest(nd_collision_query query, nd_strike *nearest);

#endif
