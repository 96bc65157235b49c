// One run of a scene in one engine, and what is found out about its quality.
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "engine.h"

// A figure that is not good enough is followed by this.
#define BENCH_MISSED " (MISSED)"
#define BENCH_QUALITY_SIZE 256

typedef struct bench_run {
    const bench_scene *scene;
    const bench_engine *engine;
    void *simulation;
    int threads;
    bool is_cut_short; // Whether it took fewer ticks than the scene has.
    int tick;          // Ticks taken so far.
    int body_count;    // Of `outcomes`, which are from the last call of bench_read.
    bench_outcome outcomes[BENCH_MAX_BODIES];
    void *ruler;  // A Nadir simulation of the same scene, in which penetration is measured.
    double worst; // The largest value of the case's `watch` after any tick.
    char quality[BENCH_QUALITY_SIZE];
} bench_run;

// Returns a time in milliseconds. On one thread it is processor time, which other processes
// disturb less. On more it is wall time.
double bench_run_clock(const bench_run *run);

// Takes ticks, and returns the time that they took.
double bench_run_ticks(bench_run *run, int ticks);

// Brings `outcomes` up to date.
void bench_read(bench_run *run);

// Adds a figure to `quality`.
void bench_note(bench_run *run, bool is_good, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
