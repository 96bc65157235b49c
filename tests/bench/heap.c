// Builds and steps piles of bodies.
#include "heap.h"

#include "scene.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>

#define SPACING 1.5
#define BIN_SIDE_PER_BODY 1.6f // Metres of the bin's side for each body in a row.

nd_error bench_error;

void bench_require(bool ok) {
    if (!ok) {
        fprintf(stderr, "bench: %s\n", bench_error.message);
        exit(2);
    }
}

nd_body bench_add_body(nd_world *world, nd_body_type type, nd_shape *shape, nd_point position) {
    bench_require(shape);
    nd_body_def def = nd_body_defaults(type);
    def.settings.shape = shape;
    def.settings.density = BENCH_DENSITY;
    def.settings.friction = BENCH_FRICTION;
    def.settings.drag = def.settings.angular_drag = BENCH_DRAG;
    def.pose.position = position;
    nd_body body;
    bench_require(nd_body_create(world, &def, &body, &bench_error));
    return body;
}

void bench_make_mix(nd_shape *shapes[3]) {
    shapes[BENCH_SPHERE] = nd_sphere_create(BENCH_SPHERE_RADIUS, &bench_error);
    shapes[BENCH_CUBE] =
        nd_box_create((nd_vec3){BENCH_CUBE_SIZE, BENCH_CUBE_SIZE, BENCH_CUBE_SIZE}, &bench_error);
    shapes[BENCH_CAPSULE] =
        nd_capsule_create(BENCH_CAPSULE_RADIUS, BENCH_CAPSULE_HEIGHT, &bench_error);
}

void bench_add_ground(nd_world *world, nd_shape *shape, nd_point position) {
    bench_add_body(world, ND_BODY_STATIC, shape, position);
    nd_shape_release(shape);
}

nd_world *bench_make_heap(nd_world_def def, int count, int layers) {
    nd_world *world = nd_world_create(&def, &bench_error);
    bench_require(world);
    int per_row = (int)ceil(sqrt((double)count / layers));
    float side = BIN_SIDE_PER_BODY * (float)per_row + 2;
    bench_add_ground(world, nd_box_create((nd_vec3){side, 1, side}, &bench_error),
                     (nd_point){0, -0.5, 0});
    for (int sign = -1; sign <= 1; sign += 2) {
        double wall_offset = sign * (side - 1.0) / 2;
        bench_add_ground(world, nd_box_create((nd_vec3){1, 30, side}, &bench_error),
                         (nd_point){wall_offset, 15, 0});
        bench_add_ground(world, nd_box_create((nd_vec3){side, 30, 1}, &bench_error),
                         (nd_point){0, 15, wall_offset});
    }
    nd_shape *shapes[3];
    bench_make_mix(shapes);
    uint64_t state = 1;
    double first = -SPACING * (per_row - 1) / 2;
    for (int i = 0; i < count; i++) {
        int column = i % per_row, row = i / per_row % per_row, layer = i / (per_row * per_row);
        double x = first + SPACING * column + bench_jitter(&state);
        double z = first + SPACING * row + bench_jitter(&state);
        bench_add_body(world, ND_BODY_DYNAMIC, shapes[i % 3],
                       (nd_point){x, SPACING * (layer + 1), z});
    }
    for (int i = 0; i < 3; i++) {
        nd_shape_release(shapes[i]);
    }
    return world;
}

double bench_take_ticks(nd_world *world, int ticks) {
    double start = bench_milliseconds();
    for (int tick = 0; tick < ticks; tick++) {
        bench_require(nd_world_step(world, &bench_error));
    }
    return bench_milliseconds() - start;
}
