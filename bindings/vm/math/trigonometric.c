// The sine, cosine and tangent. An angle is split into a whole number of steps of pi / 64, whose
// sines are in a table, and a remainder that is small enough for a short Taylor series.
#include "elementary.h"
#include "tables.h"

#include <math.h>

#define STEPS_PER_TURN 128

// Up to this many radians, the number of steps is below 2^25, as SINE_STEP needs.
#define MODERATE_ANGLE 0x1p20

// The 32-bit words of 1 / (2 pi) that reduce a huge angle. Their 192 bits cover the angle's own 53,
// the 64 that can cancel near a multiple of pi / 2, and the result.
#define WORDS 6

typedef struct reduced_angle {
    unsigned steps;
    double_double remainder; // In radians.
} reduced_angle;

// Payne and Hanek's reduction. With x = significand * 2^exponent, the bits of 1 / (2 pi) before
// place `exponent` only add whole turns, so the product leaves them out.
static reduced_angle reduce_huge(double x) {
    uint64_t significand = (bits_of(x) & ~(uint64_t)0 >> 12) | (uint64_t)1 << 52;
    int exponent = (int)(bits_of(x) >> 52) - 1075, first_bit = exponent + 64;
    const uint32_t *words = &TURNS_PER_RADIAN[first_bit / 32];

    // The fraction of a turn, highest word first.
    uint32_t turns[WORDS];
    uint64_t carry = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
        uint64_t word = ((uint64_t)words[i] << 32 | words[i + 1]) << first_bit % 32 >> 32;
        uint64_t low = word * (uint32_t)significand + (uint32_t)carry;
        turns[i] = (uint32_t)low;
        carry = (carry >> 32) + (low >> 32) + word * (significand >> 32);
    }

    double weight = 0x1p-32, steps = nearest_integer(turns[0] * weight * STEPS_PER_TURN);
    double_double rest = {turns[0] * weight - steps / STEPS_PER_TURN, 0};
    for (int i = 1; i < WORDS; i++) {
        weight *= 0x1p-32;
        rest = dd_add(rest, (double_double){turns[i] * weight, 0});
    }
    return (reduced_angle){(unsigned)steps,
                           dd_multiply(rest, (double_double){2 * PI.high, 2 * PI.low})};
}

// Reduces a finite angle that is not negative. For a moderate one this is Cody and Waite's method.
static inline reduced_angle reduce(double x) {
    if (x > MODERATE_ANGLE) {
        return reduce_huge(x);
    }
    double steps = nearest_integer(x * (STEPS_PER_TURN / 2.0 / PI.high));
    double_double first = exact_sum(x - steps * SINE_STEP[0], -steps * SINE_STEP[1]);
    double_double second = exact_sum(first.high, -steps * SINE_STEP[2]);
    return (reduced_angle){(unsigned)steps,
                           {second.high, (first.low + second.low) - steps * SINE_STEP[3]}};
}

// Returns the sine of the angle plus some quarter turns. With s and c the sine and cosine of the
// whole steps, and r the remainder, that is s + c r + s (cos r - 1) + c (sin r - r).
static inline double_double sine_of(reduced_angle angle, unsigned quarter_turns) {
    unsigned steps = angle.steps + quarter_turns * (STEPS_PER_TURN / 4);
    double_double s = SINES[steps % STEPS_PER_TURN];
    double_double c = SINES[(steps + STEPS_PER_TURN / 4) % STEPS_PER_TURN];
    double r = angle.remainder.high, r_high = leading_half(r), r2 = r * r, r4 = r2 * r2;
    double cos_rest = r2 * ((-1.0 / 2 + r2 * (1.0 / 24)) + r4 * (-1.0 / 720 + r2 * (1.0 / 40320)));
    double sin_rest = r * r2 * ((-1.0 / 6 + r2 * (1.0 / 120)) - r4 * (1.0 / 5040));

    double_double linear = ordered_sum(s.high, c.high * r_high);
    double low = (linear.low + s.low) + (c.high * (r - r_high) + c.low * r);
    low += (s.high + s.low) * cos_rest + (c.high + c.low) * (sin_rest + angle.remainder.low);
    return ordered_sum(linear.high, low);
}

double vm_sin(double x) {
    if (fabs(x) < NEGLIGIBLE_SQUARE) {
        return x;
    }
    return isfinite(x) ? sine_of(reduce(fabs(x)), x < 0 ? 2 : 0).high : NAN;
}

double vm_cos(double x) {
    return isfinite(x) ? sine_of(reduce(fabs(x)), 1).high : NAN;
}

double vm_tan(double x) {
    if (fabs(x) < NEGLIGIBLE_SQUARE) {
        return x;
    }
    if (!isfinite(x)) {
        return NAN;
    }
    reduced_angle angle = reduce(fabs(x));
    return dd_divide(sine_of(angle, x < 0 ? 2 : 0), sine_of(angle, 1)).high;
}
