// Builds and steps piles of bodies.
#include "heap.h"

#include "scene_parts.h"
#include "timing.h"

#define SPACING 1.5f
#define BIN_SIDE_PER_BODY 1.6f // Metres of the bin's side for each body in a row.

void bench_add_static_box(nd_world *world, nd_vec3 size, nd_point position) {
    nd_shape *box = nd_box_create(size, &bench_error);
    bench_require(box);
    bench_create_body(world, bench_body_def(ND_BODY_STATIC, box, position));
    nd_shape_release(box);
}

nd_world *bench_make_heap(nd_world_def def, int count, int layers) {
    nd_world *world = nd_world_create(&def, &bench_error);
    bench_require(world);
    int per_row = (int)ceil(sqrt((double)count / layers));
    float side = BIN_SIDE_PER_BODY * (float)per_row + 2, height = BENCH_WALL_HEIGHT;
    bench_add_static_box(world, (nd_vec3){side, 1, side}, (nd_point){0, -0.5, 0});
    for (int sign = -1; sign <= 1; sign += 2) {
        double offset = sign * (side - 1.0) / 2;
        bench_add_static_box(world, (nd_vec3){1, height, side}, (nd_point){offset, height / 2, 0});
        bench_add_static_box(world, (nd_vec3){side, height, 1}, (nd_point){0, height / 2, offset});
    }
    nd_shape *shapes[BENCH_MIX];
    bench_make_shapes(bench_mix, BENCH_MIX, shapes);
    bench_lattice lattice = {per_row, layers, SPACING, .bottom = SPACING, .rise = SPACING};
    uint64_t state = 1;
    for (int i = 0; i < count; i++) {
        bench_vec3 at = bench_lattice_point(lattice, i, &state);
        bench_create_body(world, bench_body_def(ND_BODY_DYNAMIC, shapes[i % BENCH_MIX],
                                                (nd_point){at.x, at.y, at.z}));
    }
    bench_release_shapes(shapes, BENCH_MIX);
    return world;
}

double bench_take_ticks(nd_world *world, int ticks) {
    double start = bench_milliseconds();
    for (int tick = 0; tick < ticks; tick++) {
        bench_require(nd_world_step(world, &bench_error));
    }
    return bench_milliseconds() - start;
}
