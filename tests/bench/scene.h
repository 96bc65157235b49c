// The benchmark's scenes as plain data, so that both engines are given exactly the same numbers.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <stdbool.h>
#include <stdint.h>

#define BENCH_TICKS 500
#define BENCH_TURN_TICKS 10 // Ticks per turn, when several worlds are stepped alternately.
#define BENCH_RATE 60
#define BENCH_GRAVITY 9.81f
#define BENCH_FRICTION 0.6f
#define BENCH_DRAG 0.05f
#define BENCH_DENSITY 1000.0f

#define BENCH_SPHERE_RADIUS 0.5f
#define BENCH_CUBE_SIZE 1.0f
#define BENCH_CAPSULE_RADIUS 0.3f
#define BENCH_CAPSULE_HEIGHT 1.4f

#define BENCH_WALKER_RADIUS 0.3f
#define BENCH_WALKER_HEIGHT 1.8f
#define BENCH_WALKER_SPEED 2.0f

#define BENCH_MAX_BODIES 10000
#define BENCH_TERRAIN_CELLS 128

typedef enum bench_shape {
    BENCH_SPHERE,
    BENCH_CUBE,
    BENCH_CAPSULE,
    // A walker is a character. Its position is that of its feet.
    BENCH_KINEMATIC_WALKER,
    BENCH_RIGID_WALKER
} bench_shape;

typedef struct bench_body {
    bench_shape shape;
    float position[3];
} bench_body;

typedef struct bench_wall {
    float size[3], position[3];
} bench_wall;

typedef struct bench_scene {
    int body_count, wall_count;
    uint32_t vertex_count, triangle_count;
    bench_body bodies[BENCH_MAX_BODIES];
    bench_wall walls[5];
    float vertices[(BENCH_TERRAIN_CELLS + 1) * (BENCH_TERRAIN_CELLS + 1)][3];
    uint32_t triangles[2 * BENCH_TERRAIN_CELLS * BENCH_TERRAIN_CELLS][3];
} bench_scene;

// The state of a body at the end of a run.
typedef struct bench_outcome {
    double position[3], speed;
    bool grounded;
} bench_outcome;

typedef struct bench_ray {
    float origin[3], direction[3]; // `direction` has unit length.
} bench_ray;

#define BENCH_RAY_LENGTH 50.0f

// A judge describes the quality of a run in `text`, and returns whether it is good enough.
typedef bool bench_judge(const bench_scene *scene, const bench_outcome *outcomes, char *text,
                         int size);
bench_judge bench_judge_pyramid, bench_judge_pile, bench_judge_terrain, bench_judge_walkers;

// A builder fills in a zeroed scene.
typedef void bench_builder(bench_scene *scene);
bench_builder bench_build_pyramid, bench_build_pile, bench_build_terrain,
    bench_build_kinematic_walkers, bench_build_rigid_walkers;

// The cars' scene uses only each body's position, which is on the ground.
bench_builder bench_build_cars;
bench_judge bench_judge_cars;

// Returns a pseudo-random offset in [-0.2, 0.2] m, and advances `*state`.
float bench_jitter(uint64_t *state);

// Makes rays that point roughly down at the terrain, from 20 m up.
void bench_make_rays(bench_ray *rays, int count);

// The x and z of the direction in which every walker moves during a tick. The directions trace a
// circle of radius 1 m.
void bench_heading(int tick, float direction[2]);

#endif
