// Sharing a demand in three dimensions among actuators that each have limits.
#ifndef ND_CONTROL_ALLOCATION_H
#define ND_CONTROL_ALLOCATION_H

#include "maths.h"

typedef struct nd_actuator {
    nd_vec3 effect;  // Of one unit.
    float low, high; // Its limits, which have 0 between them.
    float readiness; // The inverse of its cost: about 1, or far less for a last resort.
    float setting;   // The result.
} nd_actuator;

// Comes as near to `demand` as the limits allow, in the least-squares sense. Of the ways to do
// that, it takes the one with the least sum of setting^2 / readiness.
void nd_allocate_demand(nd_actuator *actuators, uint32_t count, nd_vec3 demand);

#endif
