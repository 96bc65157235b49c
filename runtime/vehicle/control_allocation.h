// Control allocation: shares a demand in three dimensions among actuators that each have limits.
#ifndef ND_CONTROL_ALLOCATION_H
#define ND_CONTROL_ALLOCATION_H

#include "maths.h"

typedef struct nd_actuator {
    nd_vec3 effect;  // What one unit of output adds toward the demand.
    float low, high; // The limits of the output. 0 must lie within them.
    // The inverse of the cost of using it: about 1, or far less for a last resort.
    float preference;
    float output; // Set by nd_allocate_demand.
} nd_actuator;

// Sets the outputs to come as near to `demand` as the limits allow, in the least-squares sense.
// Among the ways to do that, it takes the one with the smallest sum of output^2 / preference.
void nd_allocate_demand(nd_actuator *actuators, uint32_t count, nd_vec3 demand);

#endif
