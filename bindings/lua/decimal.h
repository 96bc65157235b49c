// Giving a script back the number that it wrote. The simulation stores settings as floats, so 0.6
// would otherwise be read back as 0.60000002384.
#ifndef SCRIPT_DECIMAL_H
#define SCRIPT_DECIMAL_H

#include "nadir/values.h"

// Returns the decimal number of at most seven digits that rounds to `value`. If there is none, or
// if `value` is extremely large or small, it returns `value` unchanged.
double script_float_as_decimal(float value);

// Applies script_float_as_decimal to each component.
nd_point script_vec3_as_decimal(nd_vec3 value);

#endif
