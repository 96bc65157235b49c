// Timing helpers: clocks, a median, and printing a figure beside its target.
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BENCH_MAX_ROUNDS 15

static inline double bench_read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static inline double bench_milliseconds(void) {
    return bench_read_clock(CLOCK_MONOTONIC);
}

// The processor time that all of this process's threads have used.
static inline double bench_processor_milliseconds(void) {
    return bench_read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static inline int bench_by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Returns the median. Sorts `values` in place.
static inline double bench_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, bench_by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static inline bool bench_report(const char *what, double figure, double target, bool met) {
    printf("  %7.3g %s; target %g: %s\n", figure, what, target, met ? "met" : "MISSED");
    return met;
}

static inline bool bench_at_most(const char *what, double figure, double target) {
    return bench_report(what, figure, target, figure <= target);
}

static inline bool bench_at_least(const char *what, double figure, double target) {
    return bench_report(what, figure, target, figure >= target);
}

#endif
