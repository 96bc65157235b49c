// Checks what nadir/values.h declared in 0.1.0.
#ifndef RELEASED_VALUES_H
#define RELEASED_VALUES_H

#include "../macros.h"

HAS_TYPE(ND_MIN_SIZE, double);
HAS_TYPE(ND_MAX_SIZE, double);
HAS_TYPE(ND_MAX_POSITION, double);
HAS_TYPE(ND_MIN_MASS, double);
HAS_TYPE(ND_MAX_MASS, double);
HAS_TYPE(ND_MAX_SPEED, double);
HAS_TYPE(ND_MAX_SPIN, double);
HAS_TYPE(ND_MAX_GRAVITY, double);
HAS_TYPE(ND_MAX_FORCE, double);

FIRST_FIELD(nd_vec3, x, float);
NEXT_FIELD(nd_vec3, x, y, float);
NEXT_FIELD(nd_vec3, y, z, float);

FIRST_FIELD(nd_point, x, double);
NEXT_FIELD(nd_point, x, y, double);
NEXT_FIELD(nd_point, y, z, double);

FIRST_FIELD(nd_quat, x, float);
NEXT_FIELD(nd_quat, x, y, float);
NEXT_FIELD(nd_quat, y, z, float);
NEXT_FIELD(nd_quat, z, w, float);

FIRST_FIELD(nd_pose, position, nd_point);
NEXT_FIELD(nd_pose, position, rotation, nd_quat);

FIRST_FIELD(nd_region, low, nd_point);
NEXT_FIELD(nd_region, low, high, nd_point);

FIRST_FIELD(nd_color, red, float);
NEXT_FIELD(nd_color, red, green, float);
NEXT_FIELD(nd_color, green, blue, float);

FUNCTION(void, nd_sin_cos, (double, double *, double *));
FUNCTION(double, nd_atan2, (double, double));
FUNCTION(double, nd_exp, (double));

#endif
