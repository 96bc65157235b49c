// Compares Nadir with an earlier commit, with Jolt, and with itself on two threads.
#ifndef BENCH_COMPARISON_H
#define BENCH_COMPARISON_H

#include "options.h"

// Runs the chosen ones of bench_cases, and prints their times, quality and speed-ups. Returns
// whether Nadir met its targets.
bool bench_compare(const bool *chosen, const bench_options *options);

#endif
