// Builds Nadir worlds that hold a pile of any size, for the figures on scaling.
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include "nadir_bodies.h"

// Adds a static box.
void bench_add_static_box(nd_world *world, nd_vec3 size, nd_point position);

// Creates a world in which `count` bodies fall into a bin, in `layers` layers, spaced as in the
// `pile` scene.
nd_world *bench_make_heap(nd_world_def def, int count, int layers);

// Steps the world, and returns the total time in milliseconds.
double bench_take_ticks(nd_world *world, int ticks);

#endif
