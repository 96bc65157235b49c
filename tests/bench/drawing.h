// Measures Nadir's own cost of drawing many bodies, excluding the graphics driver's work.
#ifndef BENCH_DRAWING_H
#define BENCH_DRAWING_H

#include <stdbool.h>

// Prints the figures, and returns whether they meet their targets.
bool bench_drawing(void);

#endif
