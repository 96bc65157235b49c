// Makes the benchmark's shapes and bodies in a Nadir world.
#ifndef BENCH_NADIR_BODIES_H
#define BENCH_NADIR_BODIES_H

#include "nadir/nadir.h"
#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

// Pass `bench_error` to each API call, and the call's result to bench_require, which prints the
// error and exits if the call failed.
extern nd_error bench_error;

static inline void bench_require(bool ok) {
    if (!ok) {
        fprintf(stderr, "bench: %s\n", bench_error.message);
        exit(2);
    }
}

static inline nd_vec3 bench_nd_vec3(bench_vec3 v) {
    return (nd_vec3){v.x, v.y, v.z};
}

static inline nd_pose bench_nd_pose(bench_vec3 p, bench_quat q) {
    return (nd_pose){{p.x, p.y, p.z}, {q.x, q.y, q.z, q.w}};
}

// Makes a Nadir shape for each of a list of shapes, and later releases them.
void bench_make_shapes(const bench_shape *shapes, int count, nd_shape **made);
void bench_release_shapes(nd_shape **made, int count);

// Returns the definition of a body with the benchmark's friction, density and drag.
nd_body_def bench_body_def(nd_body_type type, nd_shape *shape, nd_point position);
nd_body bench_create_body(nd_world *world, nd_body_def def);
nd_body_state bench_body_state(const nd_world *world, nd_body body);

#endif
