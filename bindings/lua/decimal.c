// Finds the short decimal number that a float was rounded from.
#include "decimal.h"

#include <math.h>

// Rounds to seven significant digits, and uses the result if it converts back to the same float.
// Outside the range that is tested first, `scale` would not be an exact power of ten of at least 1.
double script_float_as_decimal(float value) {
    double magnitude = fabsf(value), scale = 1;
    if (magnitude < 1e-15 || magnitude > 1e7) {
        return value;
    }
    while (magnitude * scale < 1e6) {
        scale *= 10;
    }
    double rounded = round(value * scale) / scale;
    return (float)rounded == value ? rounded : value;
}

nd_point script_vec3_as_decimal(nd_vec3 value) {
    return (nd_point){script_float_as_decimal(value.x), script_float_as_decimal(value.y),
                      script_float_as_decimal(value.z)};
}
