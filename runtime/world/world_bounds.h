// A world's bounds, which report the bodies that leave them, and its extent, which stops them.
#ifndef ND_WORLD_BOUNDS_H
#define ND_WORLD_BOUNDS_H

#include "workspace.h"

typedef struct nd_world_bounds {
    nd_region bounds;
    nd_bitset outside; // By body: it has been reported, and has not been back since.
    bool any_outside;  // If not, that set is empty.
    bool moved;        // The bounds have, since the last tick.
} nd_world_bounds;

// The first makes room for the second.
bool nd_fence_reserve_copy(nd_world_bounds *to, const nd_world_bounds *from);
void nd_fence_copy(nd_world_bounds *to, const nd_world_bounds *from);

// Once the tick's bodies have moved. There must be room for an event for each body.
void nd_watch_fence(nd_tick tick, nd_world_bounds *fence);

#endif
