// What drawing a crowd of bodies costs us, apart from what the graphics driver does.
#ifndef BENCH_DRAWING_H
#define BENCH_DRAWING_H

#include <stdbool.h>

// Prints the figures, and returns whether they meet their targets.
bool bench_drawing(void);

#endif
