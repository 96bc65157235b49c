// A ray against one shape.
#ifndef ND_SHAPE_RAY_H
#define ND_SHAPE_RAY_H

#include "shape_data.h"

// `direction` has length 1. On a hit within `*distance`, sets that and `*normal` and returns true.
bool nd_shape_raycast(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                      nd_vec3 direction, double *distance, nd_vec3 *normal);

#endif
