// Finds the short decimal number that a float was rounded from.
#include "decimal.h"

#include <math.h>

// Rounds to seven significant digits, and keeps that if it is still the same float.
double script_float_as_decimal(float value) {
    double size = fabsf(value), scale = 1;
    if (size < 1e-15 || size > 1e7) {
        return value;
    }
    while (size * scale < 1e6) {
        scale *= 10;
    }
    double rounded = round(value * scale) / scale;
    return (float)rounded == value ? rounded : value;
}

nd_point script_vec3_as_decimal(nd_vec3 value) {
    return (nd_point){script_float_as_decimal(value.x), script_float_as_decimal(value.y),
                      script_float_as_decimal(value.z)};
}
