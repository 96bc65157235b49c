// Thrust allocation: shares a force and a torque among thrusters that only push, each up to a
// limit.
#ifndef ND_THRUST_ALLOCATION_H
#define ND_THRUST_ALLOCATION_H

#include "maths.h"

// A wrench is a force and a torque, as six numbers with the force first.
#define ND_WRENCH_AXES 6

typedef struct nd_thrust_share {
    // The wrench that one newton of thrust gives. The solver rescales it.
    double effect[ND_WRENCH_AXES];
    // The most thrust, in newtons, which may be 0. The solver rescales it.
    double limit;
    double throttle; // The result: the fraction of the limit to use, from 0 to 1.

    // The solver's own: the throttle before it is clamped, and its change over a Newton step.
    double level, level_step;
} nd_thrust_share;

// Sets the throttles to meet `demand` if they can, with close to the least total thrust. If they
// cannot, they come as near as they can in the least-squares sense, with the torque counting for
// far more than the force. `gyration` is the body's radius of gyration about each axis, in metres,
// by which a torque is compared with a force.
void nd_allocate_thrust(nd_thrust_share *shares, uint32_t count,
                        const double demand[ND_WRENCH_AXES], nd_vec3 gyration);

#endif
