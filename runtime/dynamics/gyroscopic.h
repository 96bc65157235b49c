// Gyroscopic torque: how the angular velocity of a body with uneven inertia changes by itself.
#ifndef ND_GYROSCOPIC_H
#define ND_GYROSCOPIC_H

#include "inertia.h"

// Returns the angular velocity after `time` seconds of free rotation, starting from `spin`. Both
// are in world axes.
nd_vec3 nd_apply_gyroscopic_torque(const nd_inertia *inertia, nd_quat rotation, nd_vec3 spin,
                                   float time);

#endif
