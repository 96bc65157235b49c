// The interface that the benchmark needs from a physics engine.
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "scene.h"

typedef struct bench_engine {
    const char *name;
    // Only Nadir uses `lanes`, the SIMD width. 0 selects the default.
    void *(*create)(const bench_scene *scene, int threads, int lanes);
    void (*step)(void *simulation);
    // Finds the nearest hit and its normal. Returns the cosine between that normal and the reversed
    // ray, or 0 for a miss.
    float (*cast)(void *simulation, const bench_ray *ray);
    // A simulation holds one saved state at a time.
    void (*save)(void *simulation);
    void (*restore)(void *simulation);
    // Writes an outcome for each of the scene's bodies.
    void (*read)(void *simulation, bench_outcome *outcomes);
    void (*destroy)(void *simulation);
} bench_engine;

extern const bench_engine bench_nadir, bench_jolt;

// Returns the world of a simulation that bench_nadir created.
struct nd_world *bench_nadir_world(void *opaque);

#endif
