// The cost of gravity fields, against their number and how many are near each body.
#ifndef BENCH_FIELDS_H
#define BENCH_FIELDS_H

#include <stdbool.h>

// Prints its figures. Returns false if far fields cost too much, or a body leaves its orbit.
bool bench_fields(int rounds, int threads, int lanes);

#endif
