// Exponentials, logarithms and powers, by Tang's method: a table takes the argument close to a
// point where the result is known, and a short Taylor series covers the rest.
#include "elementary.h"
#include "tables.h"

#include <math.h>
#include <stdbool.h>

// Beyond this, e^x is infinity or zero as a double.
#define EXP_RANGE 750.0

static const double_double ONE = {1, 0};

// For -1022 <= exponent <= 1023.
static inline double power_of_two(int exponent) {
    return from_bits((uint64_t)(exponent + 1023) << 52);
}

// Returns x * 2^exponent. With two factors, the result can overflow or be subnormal.
static inline double scale(double x, int exponent) {
    return x * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

// Returns e^x / 2^*exponent, which is about 1 to 2, for |x| <= EXP_RANGE.
static inline double_double exp_fraction(double_double x, int *exponent) {
    // x = steps * ln 2 / 128 + r, where |r| < 0.003.
    double steps = nearest_integer(x.high * (128 * LOG2_E.high));
    double r = (x.high - steps * EXP_STEP.high) + (x.low - steps * EXP_STEP.low), r2 = r * r;
    double series = r + r2 * ((1.0 / 2 + r * (1.0 / 6)) +
                              r2 * ((1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720)));
    int index = (int)steps & 127;
    *exponent = ((int)steps - index) / 128;
    double_double power = POWERS_OF_TWO[index];
    return ordered_sum(power.high, power.low + power.high * series);
}

// Returns e^x * 2^shift, for |x| <= EXP_RANGE.
static inline double shifted_exp(double_double x, int shift) {
    int exponent;
    double fraction = exp_fraction(x, &exponent).high;
    return scale(fraction, exponent + shift);
}

// Returns e^x for an x that is NaN or beyond EXP_RANGE.
static double exp_out_of_range(double x) {
    return x < 0 ? 0 : x * HUGE_VAL;
}

double vm_exp(double x) {
    return fabs(x) <= EXP_RANGE ? shifted_exp((double_double){x, 0}, 0) : exp_out_of_range(x);
}

static inline bool has_finite_log(double x) {
    return x > 0 && x < HUGE_VAL;
}

// Returns the logarithm, in any base above 1, of an x that has no finite one.
static double log_out_of_range(double x) {
    return x == 0 ? -HUGE_VAL : x > 0 ? x : NAN;
}

// Returns ln x to about 68 bits, which a power needs since it multiplies the error by up to 750.
static inline double_double wide_log(double x) {
    // x = m * 2^exponent, where m is from 181/256 to 362/256, so that it is near 1 if x is.
    int shift = x < DBL_MIN ? 54 : 0;
    uint64_t bits = bits_of(x < DBL_MIN ? x * 0x1p54 : x);
    int exponent = (int)((bits + (bits_of(1) - bits_of(181.0 / 256))) >> 52) - 1023;
    double m = from_bits(bits - ((uint64_t)exponent << 52));
    exponent -= shift;

    // ln m = ln(1 + r) - ln(inverse), where r = m * inverse - 1 is exact and |r| < 1/128.
    int index = (int)nearest_integer(m * 256) - 181;
    double inverse = LOGARITHMS[index].inverse, m_high = leading_half(m);
    double r = (m_high * inverse - 1) + (m - m_high) * inverse, r2 = r * r;
    double_double known = LOGARITHMS[index].log, square = wide_product(r, r);

    double_double linear = exact_sum(exponent * LN2.high + known.high, r);
    double_double quadratic = ordered_sum(linear.high, -0.5 * square.high);
    double series = (1.0 / 3 - r * (1.0 / 4)) +
                    r2 * ((1.0 / 5 - r * (1.0 / 6)) +
                          r2 * ((1.0 / 7 - r * (1.0 / 8)) + r2 * (1.0 / 9 - r * (1.0 / 10))));
    double low = (exponent * LN2.low + known.low) + (linear.low + quadratic.low) - 0.5 * square.low;
    return ordered_sum(quadratic.high, low + r * r2 * series);
}

double vm_log(double x) {
    return has_finite_log(x) ? wide_log(x).high : log_out_of_range(x);
}

double vm_log2(double x) {
    return has_finite_log(x) ? dd_multiply(wide_log(x), LOG2_E).high : log_out_of_range(x);
}

double vm_log10(double x) {
    return has_finite_log(x) ? dd_multiply(wide_log(x), LOG10_E).high : log_out_of_range(x);
}

double vm_log_base(double x, double base) {
    if (has_finite_log(x) && has_finite_log(base) && x != 1 && base != 1) {
        return dd_divide(wide_log(x), wide_log(base)).high;
    }
    return vm_log(x) / vm_log(base);
}

// Returns x^y for an x that is positive or +0, and a y that is neither zero nor NaN.
static inline double positive_power(double x, double y) {
    if (!has_finite_log(x)) {
        return isnan(x) ? x : (x == 0) == (y > 0) ? 0 : HUGE_VAL;
    }
    // IEEE 754 rounds these two perfectly, and scripts may compare them with sqrt and division.
    if (y == 0.5) {
        return sqrt(x);
    }
    if (y == -1 || x == 1) {
        return 1 / x;
    }
    double_double log_x = wide_log(x);
    if (fabs(y * log_x.high) > EXP_RANGE) {
        return exp_out_of_range(y * log_x.high);
    }
    return shifted_exp(dd_multiply(log_x, (double_double){y, 0}), 0);
}

double vm_pow(double x, double y) {
    if (y == 0 || isnan(y)) {
        return y == 0 || x == 1 ? 1 : y;
    }
    double magnitude = positive_power(fabs(x), y);
    // Every double from 2^53 up is an even integer.
    if (!signbit(x) || fabs(y) >= 0x1p53) {
        return magnitude;
    }
    int64_t whole = (int64_t)y;
    if ((double)whole != y) {
        return has_finite_log(-x) ? NAN : magnitude;
    }
    return whole % 2 != 0 ? -magnitude : magnitude;
}

// Beyond this, e^-x is under 2^-63 of e^x.
#define HYPERBOLIC_RANGE 22.0

// Sets twice the hyperbolic sine and cosine, for 0 <= x <= HYPERBOLIC_RANGE.
static inline void doubled_sinh_cosh(double x, double_double *sine, double_double *cosine) {
    // Here e^x - e^-x would cancel too many bits, so these are Taylor series.
    if (x < 0.25) {
        double x2 = x * x;
        double odd = 1.0 / 362880 + x2 * (1.0 / 39916800 + x2 * (1.0 / 6227020800));
        double even = 1.0 / 40320 + x2 * (1.0 / 3628800 + x2 * (1.0 / 479001600));
        odd = 1.0 / 6 + x2 * (1.0 / 120 + x2 * (1.0 / 5040 + x2 * odd));
        even = 1.0 / 24 + x2 * (1.0 / 720 + x2 * even);
        double_double square = wide_product(x, x), quadratic = ordered_sum(2, square.high);
        *sine = ordered_sum(2 * x, 2 * x * x2 * odd);
        *cosine = ordered_sum(quadratic.high, quadratic.low + square.low + 2 * x2 * x2 * even);
        return;
    }
    int exponent;
    double_double rising = exp_fraction((double_double){x, 0}, &exponent);
    rising.high *= power_of_two(exponent);
    rising.low *= power_of_two(exponent);
    double_double falling = dd_divide(ONE, rising);
    *sine = dd_subtract(rising, falling);
    *cosine = dd_add(rising, falling);
}

// Returns e^|x| / 2, which is finite for a little longer than e^|x|.
static double half_exp(double x) {
    x = fabs(x);
    return x <= EXP_RANGE ? shifted_exp((double_double){x, 0}, -1) : exp_out_of_range(x);
}

double vm_sinh(double x) {
    if (!(fabs(x) <= HYPERBOLIC_RANGE)) {
        return copysign(half_exp(x), x);
    }
    double_double sine, cosine;
    doubled_sinh_cosh(fabs(x), &sine, &cosine);
    return copysign(sine.high / 2, x);
}

double vm_cosh(double x) {
    if (!(fabs(x) <= HYPERBOLIC_RANGE)) {
        return half_exp(x);
    }
    double_double sine, cosine;
    doubled_sinh_cosh(fabs(x), &sine, &cosine);
    return cosine.high / 2;
}

double vm_tanh(double x) {
    if (!(fabs(x) >= NEGLIGIBLE_SQUARE)) {
        return x;
    }
    if (fabs(x) > HYPERBOLIC_RANGE) {
        return copysign(1, x);
    }
    double_double sine, cosine;
    doubled_sinh_cosh(fabs(x), &sine, &cosine);
    return copysign(dd_divide(sine, cosine).high, x);
}
