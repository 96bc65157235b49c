// Measures how far a run's bodies are from where they should be. Every engine is measured in the
// same way, from the poses in the run's `outcomes`.
#ifndef BENCH_ERRORS_H
#define BENCH_ERRORS_H

#include "run.h"

// In metres.
typedef struct bench_errors {
    double mean, worst;
} bench_errors;

typedef bench_errors bench_gauge(bench_run *run);

// The distance between each joint's two anchors.
bench_gauge bench_joint_gaps;
// The depth of each dynamic body's deepest overlap, or 0 if it has none.
bench_gauge bench_penetrations;

#endif
