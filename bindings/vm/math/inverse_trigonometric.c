// The arcsine, arccosine and arctangent, each as the angle of a point from the X axis.
#include "elementary.h"
#include "tables.h"

#include <math.h>
#include <stdbool.h>

// Returns atan(rise / run), for 0 <= rise <= run and a run that is far from overflow and underflow.
static inline double_double shallow_angle(double_double rise, double_double run) {
    // Turning the point back by atan(slope), from the table, leaves a tangent t of 1/128 at most.
    // The slope has 6 bits, so its products with leading halves are exact.
    double steps = nearest_integer(64 * rise.high / run.high), slope = steps / 64;
    double rise_high = leading_half(rise.high), run_high = leading_half(run.high);
    double_double across = exact_sum(rise.high - slope * run_high, -slope * (run.high - run_high));
    across = exact_sum(across.high, across.low + (rise.low - slope * run.low));
    double_double along = ordered_sum(run.high, slope * rise_high);
    along.low += slope * ((rise.high - rise_high) + rise.low) + run.low;
    double_double t = dd_divide(across, ordered_sum(along.high, along.low));

    double t2 = t.high * t.high;
    double series = (-1.0 / 3 + t2 * (1.0 / 5)) + t2 * t2 * (-1.0 / 7 + t2 * (1.0 / 9));
    t.low += t.high * t2 * series;
    return dd_add(ARCTANGENTS[(int)steps], t);
}

// Returns the angle, from 0 to pi, of the point (x, y), or of (-x, y) if it is on the left. Neither
// x nor y is negative.
static inline double angle_of(double_double y, double_double x, bool is_left) {
    bool is_steep = y.high > x.high;
    double_double angle = shallow_angle(is_steep ? x : y, is_steep ? y : x);
    double half_turns = is_steep ? 0.5 : is_left, sign = is_steep == is_left ? 1 : -1;
    return dd_add((double_double){half_turns * PI.high, half_turns * PI.low},
                  (double_double){sign * angle.high, sign * angle.low})
        .high;
}

double vm_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    double rise = fabs(y), run = fabs(x);
    if (isinf(rise) || isinf(run)) {
        rise = isinf(rise) ? 1 : 0;
        run = isinf(run) ? 1 : 0;
    } else if (rise == 0) {
        run = 1;
    }
    // The series would underflow here, and only its first term counts.
    if (x > 0 && rise * 0x1p60 < run) {
        return copysign(rise / run, y);
    }
    double longer = rise > run ? rise : run;
    double scale = longer > 0x1p500 ? 0x1p-600 : longer < 0x1p-500 ? 0x1p600 : 1;
    double_double up = {rise * scale, 0}, across = {run * scale, 0};
    return copysign(angle_of(up, across, signbit(x)), y);
}

// Returns sqrt(1 - x^2), for 0 <= x <= 1. One step of Newton's method gives the low part.
static inline double_double other_side(double x) {
    double_double square = dd_multiply(ordered_sum(1, -x), ordered_sum(1, x));
    double root = sqrt(square.high);
    double_double check = wide_product(root, root);
    double error = ((square.high - check.high) - check.low) + square.low;
    return (double_double){root, root > 0 ? error / (2 * root) : 0};
}

double vm_asin(double x) {
    double size = fabs(x);
    if (size < NEGLIGIBLE_SQUARE) {
        return x;
    }
    return size <= 1 ? copysign(angle_of((double_double){size, 0}, other_side(size), false), x)
                     : NAN;
}

double vm_acos(double x) {
    double size = fabs(x);
    return size <= 1 ? angle_of(other_side(size), (double_double){size, 0}, x < 0) : NAN;
}
