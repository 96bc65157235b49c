// Measures how the cost of a tick grows with the size of the world.
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

#include <stdbool.h>

// Each function prints its figures, and returns whether they meet their targets. The memory figures
// of bench_scale include what this process already holds, so call it early.
bool bench_scale(int threads, int lanes);
bool bench_idle(int threads, int lanes);

#endif
