// Gyroscopic torque: how the angular velocity of a body with uneven inertia changes by itself.
#ifndef ND_GYROSCOPIC_H
#define ND_GYROSCOPIC_H

#include "inertia.h"

// The midpoint of a step is found by fixed-point iteration. That converges quickly while the step
// turns the body by less than this many radians, since no moment of inertia is more than the sum of
// the other two.
#define ND_MAX_GYRO_TURN 0.25f
#define ND_GYRO_ITERATIONS 3
// Moments that a script sets can break that rule, and need shorter steps. Past this asymmetry the
// torque is weakened instead, which bounds the cost and still conserves the energy.
#define ND_MAX_ASYMMETRY 16.0f

// Returns the angular velocity after `time` seconds of free rotation, starting from `spin`. Both
// are in world axes.
nd_vec3 nd_apply_gyroscopic_torque(const nd_inertia *inertia, nd_quat rotation, nd_vec3 spin,
                                   float time);

#endif
