// The subsystem that reports bodies which leave the world's bounds, and stops them at its extent.
//
// The bounds are a box that the user sets. The extent is the fixed limit ND_MAX_POSITION.
#ifndef ND_WORLD_BOUNDS_H
#define ND_WORLD_BOUNDS_H

#include "subsystem.h"

typedef struct nd_world_bounds {
    nd_region region;
    nd_bitset outside; // The bodies that have been reported, and have not come back since.
    bool any_outside;  // False only if `outside` is empty.
    bool changed;      // Whether `region` has been set since the last tick.
} nd_world_bounds;

// Empties `outside`.
void nd_forget_outside(nd_world_bounds *store);

extern const nd_subsystem nd_bounds_subsystem;

#endif
