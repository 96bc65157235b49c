// Gyroscopic torque: how the spin of a body with uneven inertia changes with no torque on it.
#ifndef ND_GYROSCOPIC_H
#define ND_GYROSCOPIC_H

#include "shape_data.h"

// The angular velocity, in world axes, after `time` seconds.
nd_vec3 nd_apply_gyroscopic_torque(const nd_shape *shape, nd_quat rotation, nd_vec3 spin,
                                   float time);

#endif
