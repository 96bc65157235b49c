// Measures the worker pool's speed-up, and its overhead where it cannot help.
#ifndef BENCH_THREADS_H
#define BENCH_THREADS_H

#include <stdbool.h>

// Prints the figures, and returns whether they meet their targets.
bool bench_threads(int lanes);

#endif
