// Helpers that add the benchmark's bodies to a Nadir world, and build piles of any size.
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include "nadir/nadir.h"

// Pass `bench_error` to each API call, and the call's result to bench_require, which prints the
// error and exits if the call failed.
extern nd_error bench_error;
void bench_require(bool ok);

// Adds a body with the benchmark's friction, density and drag.
nd_body bench_add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position);

// Adds a static body, and releases the caller's reference to `shape`.
void bench_add_ground(nd_world *world, nd_shape *shape, nd_point position);

// Creates the sphere, cube and capsule, indexed by bench_shape.
void bench_make_mix(nd_shape *shapes[3]);

// Creates a world in which `count` bodies fall into a bin, in `layers` layers, spaced as in the
// `pile` scene.
nd_world *bench_make_heap(nd_world_def def, int count, int layers);

// Steps the world, and returns the total time in milliseconds.
double bench_take_ticks(nd_world *world, int ticks);

#endif
