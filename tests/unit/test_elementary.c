// The elementary functions behind Lua's `math` and `^`, against MPFR, which rounds correctly.
#include "math/elementary.h"
#include "support.h"

#include <float.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ULPS 0.6
#define MAX_SUBNORMAL_ULPS 0.8

// How many random arguments each range gets. The program's argument sets another number.
static int samples = 3000;

static uint64_t next_bits(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 29;
}

// Arguments are spread evenly over a span or, if `by_exponent`, are `center` plus or minus a number
// whose binary exponent is spread evenly.
typedef struct range {
    double low, high;
    bool by_exponent;
    double center;
} range;

static double draw(range from, uint64_t *state) {
    double value = from.low + (from.high - from.low) * ((double)(next_bits(state) >> 11) * 0x1p-53);
    if (!from.by_exponent) {
        return value;
    }
    uint64_t bits = next_bits(state);
    double size = ldexp(1 + (double)(bits >> 12) * 0x1p-52, (int)floor(value));
    return from.center + (bits & 256 ? size : -size);
}

#define EVERYTHING                                                                                 \
    { -1074, 1024, true, 0 }
#define MODERATE                                                                                   \
    { -30, 24, true, 0 }
#define NEAR_ONE                                                                                   \
    { -53, 0, true, 1 }
#define SPAN(low, high)                                                                            \
    { low, high, false, 0 }

static int mpfr_log_base(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr base, mpfr_rnd_t rounding) {
    MPFR_DECL_INIT(divisor, 128);
    mpfr_log(divisor, base, rounding);
    mpfr_log(result, x, rounding);
    return mpfr_div(result, result, divisor, rounding);
}

#define RANGES 6

typedef struct function {
    const char *name;
    double (*of_one)(double);
    int (*reference_of_one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    double (*of_two)(double, double);
    int (*reference_of_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    range x[RANGES], y[RANGES];
} function;

#define OF_ONE(name, ...)                                                                          \
    {                                                                                              \
#name, vm_##name, mpfr_##name, .x = { EVERYTHING, MODERATE, NEAR_ONE, __VA_ARGS__ }        \
    }
#define OF_TWO(name) #name, .of_two = vm_##name, .reference_of_two = mpfr_##name
#define ANGLES SPAN(-0.1, 0.1), SPAN(-7, 7), SPAN(-2e6, 2e6)
#define RATIOS                                                                                     \
    SPAN(-0.05, 0.05), SPAN(-1, 1), {                                                              \
        -53, 0, true, -1                                                                           \
    }
#define EXPONENTS SPAN(-0.6, 0.6), SPAN(-25, 25), SPAN(-750, 750)
#define POSITIVES SPAN(0.98, 1.02), SPAN(0, 3), SPAN(0, 1e4)

static const function FUNCTIONS[] = {
    OF_ONE(sin, ANGLES),
    OF_ONE(cos, ANGLES),
    OF_ONE(tan, ANGLES),
    OF_ONE(asin, RATIOS),
    OF_ONE(acos, RATIOS),
    OF_ONE(exp, EXPONENTS),
    OF_ONE(sinh, EXPONENTS),
    OF_ONE(cosh, EXPONENTS),
    OF_ONE(tanh, EXPONENTS),
    OF_ONE(log, POSITIVES),
    OF_ONE(log2, POSITIVES),
    OF_ONE(log10, POSITIVES),
    {OF_TWO(atan2),
     .x = {EVERYTHING,
           MODERATE,
           SPAN(-1, 1),
           SPAN(-0.05, 0.05),
           {-1074, -1000, true, 0},
           {990, 1024, true, 0}},
     .y = {EVERYTHING,
           MODERATE,
           SPAN(-1, 1),
           SPAN(-1, 1),
           {-1074, -1000, true, 0},
           {990, 1024, true, 0}}},
    {OF_TWO(pow),
     .x = {EVERYTHING, MODERATE, NEAR_ONE, SPAN(0, 10), SPAN(0.98, 1.02), SPAN(0.4, 0.6)},
     .y = {SPAN(-1.1, 1.1),
           MODERATE,
           {0, 64, true, 0},
           SPAN(-10, 10),
           SPAN(-1e5, 1e5),
           SPAN(900, 1200)}},
    {OF_TWO(log_base), .x = {EVERYTHING, MODERATE, NEAR_ONE, POSITIVES},
     .y = {EVERYTHING, NEAR_ONE, MODERATE, POSITIVES}},
};
#define COUNT(array) (sizeof(array) / sizeof *(array))

static double call(const function *f, double x, double y) {
    return f->of_one ? f->of_one(x) : f->of_two(x, y);
}

// Fails unless the result is close enough, and returns its error in ulps if it is a normal number.
static double check(const function *f, double x, double y) {
    MPFR_DECL_INIT(first, 53);
    MPFR_DECL_INIT(second, 53);
    MPFR_DECL_INIT(exact, 128);
    mpfr_set_d(first, x, MPFR_RNDN);
    mpfr_set_d(second, y, MPFR_RNDN);
    if (f->of_one) {
        f->reference_of_one(exact, first, MPFR_RNDN);
    } else {
        f->reference_of_two(exact, first, second, MPFR_RNDN);
    }
    double result = call(f, x, y), nearest = mpfr_get_d(exact, MPFR_RNDN), ulps = 0;
    bool is_right = isnan(nearest) ? isnan(result) : !signbit(result) == !signbit(nearest);
    if (isinf(nearest) || mpfr_zero_p(exact)) {
        is_right = is_right && result == nearest;
    } else if (!isnan(nearest)) {
        long exponent = mpfr_get_exp(exact) > DBL_MIN_EXP ? mpfr_get_exp(exact) : DBL_MIN_EXP;
        mpfr_sub_d(exact, exact, result, MPFR_RNDN);
        mpfr_mul_2si(exact, exact, DBL_MANT_DIG - exponent, MPFR_RNDN);
        ulps = fabs(mpfr_get_d(exact, MPFR_RNDN));
        is_right = is_right && ulps < (isnormal(nearest) ? MAX_ULPS : MAX_SUBNORMAL_ULPS);
    }
    if (!is_right) {
        fail_msg("%s(%a, %a) is %a, not %a: %g ulp", f->name, x, y, result, nearest, ulps);
    }
    return isnormal(nearest) ? ulps : 0;
}

static void results_are_accurate_over_the_whole_range(void **state) {
    (void)state;
    for (const function *f = FUNCTIONS; f < FUNCTIONS + COUNT(FUNCTIONS); f++) {
        uint64_t random = 1;
        double worst = 0;
        for (int i = 0; i < RANGES * samples; i++) {
            double x = draw(f->x[i % RANGES], &random), y = draw(f->y[i % RANGES], &random);
            worst = fmax(worst, check(f, x, y));
        }
        print_message("%-8s %.3f ulp\n", f->name, worst);
    }
}

static void zeros_infinities_and_edges_follow_the_c_standard(void **state) {
    (void)state;
    const double edges[] = {0,
                            DBL_TRUE_MIN,
                            DBL_MIN,
                            0x1p-28,
                            0.25,
                            0.5,
                            1 - 0x1p-53,
                            1,
                            1 + 0x1p-52,
                            1.5,
                            2,
                            3,
                            10,
                            22,
                            709.782712893384,
                            709.7827128933841,
                            710.4758600739439,
                            710.475860073944,
                            745.1332191019411,
                            745.14,
                            750,
                            1023,
                            1024,
                            1074,
                            0x1p20,
                            0x1p53 - 1,
                            0x1p53,
                            0x1p63,
                            DBL_MAX,
                            HUGE_VAL,
                            NAN};
    for (const function *f = FUNCTIONS; f < FUNCTIONS + COUNT(FUNCTIONS); f++) {
        for (size_t i = 0; i < 2 * COUNT(edges); i++) {
            for (size_t j = 0; j < (f->of_two ? 2 * COUNT(edges) : 1); j++) {
                check(f, i % 2 ? -edges[i / 2] : edges[i / 2],
                      j % 2 ? -edges[j / 2] : edges[j / 2]);
            }
        }
    }
}

static void angles_next_to_a_multiple_of_half_pi_keep_their_accuracy(void **state) {
    (void)state;
    MPFR_DECL_INIT(angle, 128);
    for (const function *f = FUNCTIONS; f < FUNCTIONS + 3; f++) {
        // Of all doubles, this is the nearest to such a multiple (Kahan and McDonald).
        check(f, ldexp(6381956970095103, 797), 0);
        for (long i = 1; i <= samples; i++) {
            mpfr_const_pi(angle, MPFR_RNDN);
            mpfr_mul_d(angle, angle, 0.5 * (double)(i % 2 ? i / 2 + 1 : i * 331), MPFR_RNDN);
            check(f, mpfr_get_d(angle, MPFR_RNDN), 0);
        }
    }
}

static void whole_powers_and_their_logarithms_are_exact(void **state) {
    (void)state;
    for (int base = 2; base < 1000; base++) {
        int n = 1;
        for (int64_t power = base; power <= INT64_C(1) << 53; power *= base, n++) {
            assert_true(vm_pow(base, n) == (double)power);
            assert_true(vm_pow(-base, n) == (double)(n % 2 ? -power : power));
            assert_true(vm_log_base((double)power, base) == n);
        }
        assert_true(vm_pow(base * base * base * (double)base, 0.25) == base);
    }
    for (int n = -1074; n < 1024; n++) {
        assert_true(vm_pow(2, n) == ldexp(1, n) && vm_log2(ldexp(1, n)) == n);
    }
    for (int n = -22; n <= 22; n++) {
        char text[8];
        snprintf(text, sizeof text, "1e%d", n);
        assert_true(vm_pow(10, n) == strtod(text, NULL) && vm_log10(strtod(text, NULL)) == n);
    }
}

// A change to this hash changes what scripts compute, so it needs a new simulation revision.
static void results_have_the_golden_hash(void **state) {
    (void)state;
    uint64_t hash = 0, random = 2;
    for (const function *f = FUNCTIONS; f < FUNCTIONS + COUNT(FUNCTIONS); f++) {
        for (int i = 0; i < RANGES * 20000; i++) {
            double x = draw(f->x[i % RANGES], &random), y = draw(f->y[i % RANGES], &random);
            double result = call(f, x, y);
            uint64_t bits = 1;
            if (!isnan(result)) {
                memcpy(&bits, &result, sizeof bits);
            }
            hash ^= bits;
            hash = next_bits(&hash);
        }
    }
    assert_int_equal(hash, 0x0a7073077dc4ed78u);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        samples = (int)strtol(argv[1], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_accurate_over_the_whole_range),
        cmocka_unit_test(zeros_infinities_and_edges_follow_the_c_standard),
        cmocka_unit_test(angles_next_to_a_multiple_of_half_pi_keep_their_accuracy),
        cmocka_unit_test(whole_powers_and_their_logarithms_are_exact),
        cmocka_unit_test(results_have_the_golden_hash),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mpfr_free_cache();
    return failures;
}
