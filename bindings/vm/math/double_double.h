// Arithmetic on pairs of doubles, which together hold about twice as many bits as one (Dekker,
// 1971). It needs no fused multiply-add, and would be wrong if the compiler added any.
#ifndef VM_DOUBLE_DOUBLE_H
#define VM_DOUBLE_DOUBLE_H

#include <float.h>
#include <stdint.h>
#include <string.h>

_Static_assert(FLT_EVAL_METHOD == 0 || FLT_EVAL_METHOD == 16,
               "each operation must round to a double");

// Below this, x + x^3 rounds to x. So the sine, the tangent and their like are x itself.
#define NEGLIGIBLE_SQUARE 0x1p-28

// The number high + low, where `low` is much the smaller.
typedef struct double_double {
    double high, low;
} double_double;

static inline uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// Rounds to the nearest integer, for |x| < 2^51. The sum has no room for a fraction.
static inline double nearest_integer(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

// Returns x with only its first 26 bits, so that the product of two such numbers is exact.
static inline double leading_half(double x) {
    return from_bits(bits_of(x) & ~(uint64_t)0 << 27);
}

// Returns a + b exactly (Knuth's TwoSum).
static inline double_double exact_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (double_double){sum, (a - (sum - b_part)) + (b - b_part)};
}

// Like exact_sum, but quicker. `large` must be 0, or no smaller in magnitude than `small`.
static inline double_double ordered_sum(double large, double small) {
    double sum = large + small;
    return (double_double){sum, small - (sum - large)};
}

// Returns a * b to about 77 bits. The high part is the product of their leading halves.
static inline double_double wide_product(double a, double b) {
    double a_high = leading_half(a), b_high = leading_half(b);
    return (double_double){a_high * b_high, a_high * (b - b_high) + (a - a_high) * b};
}

// The four operations below take and return pairs whose `high` is the nearest double to their
// value. They are good to about 75 bits.

static inline double_double dd_add(double_double a, double_double b) {
    double_double sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

static inline double_double dd_subtract(double_double a, double_double b) {
    return dd_add(a, (double_double){-b.high, -b.low});
}

static inline double_double dd_multiply(double_double a, double_double b) {
    double_double product = wide_product(a.high, b.high);
    return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline double_double dd_divide(double_double a, double_double b) {
    double inverse = 1 / b.high, quotient = leading_half(a.high * inverse);
    double b_high = leading_half(b.high);
    double remainder = (a.high - quotient * b_high) - quotient * ((b.high - b_high) + b.low);
    return ordered_sum(quotient, (remainder + a.low) * inverse);
}

#endif
