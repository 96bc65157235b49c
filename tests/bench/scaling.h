// How a tick's cost follows the size of the world.
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

#include <stdbool.h>

// Each prints its figures, and returns whether they meet their targets. The first counts the memory
// that this process holds, so it goes early.
bool bench_scale(int threads, int lanes);
bool bench_idle(int threads, int lanes);

#endif
