// Measures how long the program takes to start and exit.
#ifndef BENCH_STARTUP_H
#define BENCH_STARTUP_H

#include <stdbool.h>

// Prints the figures, and returns whether they meet their target.
bool bench_startup(void);

#endif
