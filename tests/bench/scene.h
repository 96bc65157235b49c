// The benchmark's scenes as plain lists, so that both engines are given the very same numbers.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <stdbool.h>
#include <stdint.h>

#define BENCH_TICKS 500
#define BENCH_RATE 60
#define BENCH_GRAVITY 9.81f
#define BENCH_FRICTION 0.6f
#define BENCH_DRAG 0.05f
#define BENCH_DENSITY 1000.0f

#define BENCH_SPHERE_RADIUS 0.5f
#define BENCH_CUBE_SIZE 1.0f
#define BENCH_CAPSULE_RADIUS 0.3f
#define BENCH_CAPSULE_HEIGHT 1.4f

#define BENCH_MAX_BODIES 10000
#define BENCH_TERRAIN_CELLS 128

typedef enum bench_shape {
    BENCH_SPHERE,
    BENCH_CUBE,
    BENCH_CAPSULE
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

// Where a body ended up.
typedef struct bench_outcome {
    double position[3], speed;
} bench_outcome;

typedef struct bench_case {
    const char *name;
    double target; // How many times faster than the peer Nadir must be.
    void (*build)(bench_scene *scene);
    // Describes the quality of a run in `text`, and returns whether it is good enough.
    bool (*judge)(const bench_scene *scene, const bench_outcome *outcomes, char *text, int size);
} bench_case;

#define BENCH_CASES 3
extern const bench_case bench_cases[BENCH_CASES];

#endif
