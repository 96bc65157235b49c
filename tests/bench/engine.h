// What the benchmark asks of an engine.
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "scene.h"

typedef struct bench_engine {
    const char *name;
    // `lanes` is for Nadir alone; 0 is its default.
    void *(*create)(const bench_scene *scene, int threads, int lanes);
    void (*step)(void *simulation);
    // Writes an outcome for each of the scene's bodies, then frees the simulation.
    void (*finish)(void *simulation, bench_outcome *outcomes);
} bench_engine;

extern const bench_engine bench_nadir, bench_jolt;

#endif
