// How long the program takes to start and end.
#ifndef BENCH_STARTUP_H
#define BENCH_STARTUP_H

#include <stdbool.h>

// Prints its figures, and returns whether they meet their target.
bool bench_startup(void);

#endif
