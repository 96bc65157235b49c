// The benchmark's bodies in a Nadir world, and piles of them of any size.
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include "nadir/nadir.h"

// Ends the process if a call has failed.
extern nd_error bench_error;
void bench_require(bool ok);

// It has the benchmark's friction, density and drag.
nd_body bench_add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position);

// It releases the shape.
void bench_add_ground(nd_world *world, nd_shape *shape, nd_point position);

// By bench_shape.
void bench_make_mix(nd_shape *shapes[3]);

// A world in which that many fall into a bin, in layers, as closely as those of `pile` do.
nd_world *bench_make_heap(nd_world_def def, int count, int layers);

// Returns the milliseconds that they took in all.
double bench_take_ticks(nd_world *world, int ticks);

#endif
