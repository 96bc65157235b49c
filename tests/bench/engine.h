// The interface that the benchmark needs from a physics engine.
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "scene.h"

#define BENCH_RAY (-1)
#define BENCH_CAST_LENGTH 50.0f

// A ray, or one of the scene's shapes at a pose.
typedef struct bench_query {
    int shape; // An index into the scene's shapes, or BENCH_RAY.
    bench_vec3 origin;
    bench_vec3 direction; // Of a cast. It has unit length.
    bench_quat rotation;
} bench_query;

typedef struct bench_engine {
    // Makes a simulation with the bodies of tick 0. The scene must outlast it. Only Nadir uses
    // `lanes`, the SIMD width, for which 0 selects the default.
    void *(*create)(const bench_scene *scene, int threads, int lanes);
    // Adds the bodies and joints that appear before the next tick.
    void (*spawn)(void *simulation);
    void (*step)(void *simulation);
    // Finds the nearest hit and its normal. Returns whether there is one.
    bool (*cast)(void *simulation, const bench_query *query, bench_vec3 *normal);
    // Returns how many bodies the shape overlaps. With `find_depths`, the engine also finds the
    // deepest point on each.
    int (*overlap)(void *simulation, const bench_query *query, bool find_depths);
    // A simulation holds one saved state at a time.
    void (*save)(void *simulation);
    void (*restore)(void *simulation);
    // Writes an outcome for each body that has appeared, and returns their number.
    int (*read)(void *simulation, bench_outcome *outcomes);
    void (*destroy)(void *simulation);
} bench_engine;

extern const bench_engine bench_nadir, bench_jolt;

// Returns the world of a simulation that bench_nadir created.
struct nd_world *bench_nadir_world(void *opaque);

#endif
