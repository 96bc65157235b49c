// Builds the stacks and piles. All but `pyramid` and `pile` follow Box3D's benchmark.
#include "scene_parts.h"

#define FLOOR_SIDE 100.0f
#define PILE_BIN 40.0f
#define CYLINDER_BIN 12.0f
#define ROCK_FLOOR_SIDE 400.0f // No rock rolls this far.

#define DRUM_LENGTH 20.0f
#define DRUM_INNER_RADIUS 16.0f
#define DRUM_SEGMENTS 36
#define DRUM_PADDLES 4

static bool is_under_floor(double x, double y, double z) {
    return !(y > 0) || isnan(x + z);
}

static bool is_outside_bin(double side, double x, double y, double z) {
    return is_under_floor(x, y, z) || fmax(fabs(x), fabs(z)) >= side / 2;
}

static bool is_outside_pile_bin(double x, double y, double z) {
    return is_outside_bin(PILE_BIN, x, y, z);
}

static bool is_outside_cylinder_bin(double x, double y, double z) {
    return is_outside_bin(CYLINDER_BIN, x, y, z);
}

// A cube that has left by one of the drum's open ends is not lost.
static bool is_through_drum(double x, double y, double z) {
    return !(hypot(x, y) < DRUM_INNER_RADIUS || fabs(z) > DRUM_LENGTH / 2);
}

// Stacks 1 m cubes in layers, each one shorter than the last. A wall's layers are single rows, and
// otherwise they are squares.
static void add_pyramid(bench_scene *scene, int base, float spacing, bool is_wall) {
    int cube = bench_scene_add_box(scene, 1, 1, 1);
    for (int side = base; side > 0; side--) {
        float first = -spacing * (float)(side - 1) / 2, y = (float)(base - side) + 0.5f;
        for (int i = 0; i < (is_wall ? side : side * side); i++) {
            int column = i % side, row = i / side;
            float z = is_wall ? 0 : first + spacing * (float)row;
            bench_scene_add_body(scene, cube, (bench_vec3){first + spacing * (float)column, y, z});
        }
    }
    bench_scene_add_floor(scene, FLOOR_SIDE);
    scene->is_lost = is_under_floor;
}

void bench_build_pyramid(bench_scene *scene) {
    add_pyramid(scene, 15, 1.02f, false);
}

void bench_build_large_pyramid(bench_scene *scene) {
    add_pyramid(scene, 60, 1, true);
}

void bench_build_pile(bench_scene *scene) {
    bench_scene_add_mix(scene, (bench_lattice){25, 16, 1.5f, .bottom = 1.5f, .rise = 1.5f});
    bench_scene_add_floor(scene, FLOOR_SIDE);
    bench_scene_add_walls(scene, PILE_BIN);
    scene->is_lost = is_outside_pile_bin;
}

void bench_build_cylinders(bench_scene *scene) {
    bench_scene_add_shape(scene, (bench_shape){BENCH_CYLINDER, .radius = 0.5f, .height = 1});
    bench_scene_add_lattice(scene, (bench_lattice){6, 12, 1.85f, .bottom = 1.5f, .rise = 1.5f}, 1);
    uint64_t state = 2;
    for (int i = 0; i < scene->body_count; i++) {
        scene->bodies[i].rotation = bench_random_rotation(&state);
    }
    bench_scene_add_floor(scene, FLOOR_SIDE);
    bench_scene_add_walls(scene, CYLINDER_BIN);
    scene->is_lost = is_outside_cylinder_bin;
}

void bench_build_convex_pile(bench_scene *scene) {
    bench_scene_start_shape(scene, BENCH_HULL);
    uint64_t state = 2;
    for (int i = 0; i < 32; i++) {
        bench_scene_add_point(scene,
                              bench_rotate(bench_random_rotation(&state), (bench_vec3){2, 0, 0}));
    }
    bench_scene_add_lattice(scene, (bench_lattice){5, 12, 4.4f, .bottom = 2, .rise = 4}, 1);
    bench_scene_add_floor(scene, ROCK_FLOOR_SIDE);
    scene->is_lost = is_under_floor;
}

// Adds the hull that fills one of the drum's segments, between two radii.
static void add_drum_part(bench_scene *scene, int segment, float inner, float outer) {
    bench_scene_start_shape(scene, BENCH_HULL);
    for (int corner = 0; corner < 8; corner++) {
        int edge = (segment + (corner & 1)) % DRUM_SEGMENTS;
        float angle = 360 * BENCH_DEGREE * (float)edge / DRUM_SEGMENTS;
        float radius = corner & 2 ? outer : inner, z = corner & 4 ? DRUM_LENGTH : -DRUM_LENGTH;
        bench_scene_add_point(scene,
                              (bench_vec3){radius * cosf(angle), radius * sinf(angle), z / 2});
    }
}

void bench_build_washer(bench_scene *scene) {
    bench_scene_add_box(scene, 0.4f, 0.4f, 0.4f);
    bench_scene_add_lattice(scene, (bench_lattice){10, 10, 0.8f, .bottom = -3.6f, .rise = 0.8f}, 1);
    for (int segment = 0; segment < DRUM_SEGMENTS; segment++) {
        add_drum_part(scene, segment, DRUM_INNER_RADIUS, 18);
        if (segment % (DRUM_SEGMENTS / DRUM_PADDLES) == 0) {
            add_drum_part(scene, segment, 14, DRUM_INNER_RADIUS);
        }
    }
    int shape = bench_scene_add_shape(
        scene, (bench_shape){BENCH_COMPOUND, .part_count = DRUM_SEGMENTS + DRUM_PADDLES});
    bench_body *drum = bench_scene_add_body(scene, shape, (bench_vec3){0});
    drum->motion = BENCH_KINEMATIC;
    drum->angular_velocity.z = 25 * BENCH_DEGREE;
    scene->is_lost = is_through_drum;
}
