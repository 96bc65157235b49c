// Measures the peak memory of a process that runs `pile`.
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stdbool.h>

// Prints the figure, and returns whether it meets the target. The system gives the peak of all
// child processes so far, so call this before starting any other.
bool bench_memory(int lanes);

#endif
