// What the worker pool gains, and what it may not cost.
#ifndef BENCH_THREADS_H
#define BENCH_THREADS_H

#include <stdbool.h>

// Prints its figures, and returns whether they meet their targets.
bool bench_threads(int lanes);

#endif
