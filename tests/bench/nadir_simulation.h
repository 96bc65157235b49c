// What bench_nadir's `create` returns.
#ifndef BENCH_NADIR_SIMULATION_H
#define BENCH_NADIR_SIMULATION_H

#include "nadir_bodies.h"

// The most bodies that an overlap lists.
#define BENCH_MAX_HITS 64

typedef struct bench_simulation {
    const bench_scene *scene;
    nd_world *world;
    nd_snapshot *saved;
    struct bench_car *cars;      // One for each body, if they are cars.
    int body_count, joint_count; // How many of the scene's have appeared.
    nd_shape *shapes[BENCH_MAX_SHAPES];
    nd_body bodies[BENCH_MAX_BODIES];
} bench_simulation;

#endif
