// Measures the cost of gravity fields, by their total number and by how many are near each body.
#ifndef BENCH_FIELDS_H
#define BENCH_FIELDS_H

#include <stdbool.h>

// Prints the figures. Returns false if distant fields cost too much, or a body leaves its orbit.
bool bench_fields(int rounds, int threads, int lanes);

#endif
