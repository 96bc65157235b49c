// A contender is an engine or a commit, on a number of threads. It runs each round in a process of
// its own.
#ifndef BENCH_CONTENDER_H
#define BENCH_CONTENDER_H

#include "cases.h"
#include "options.h"
#include "timing.h"

// The most cases that share a scene.
#define BENCH_MAX_GROUP 8

// Either one level, or cases that share a scene.
typedef struct bench_group {
    int count;
    const bench_case *cases[BENCH_MAX_GROUP];
} bench_group;

typedef struct bench_result {
    double times[BENCH_MAX_ROUNDS];
    char quality[BENCH_QUALITY_SIZE]; // Of the last round, unless an earlier one missed.
} bench_result;

typedef struct bench_contender {
    char name[32];
    const char *scene_program; // Runs the cases in C.
    const char *level_program; // Runs the cases in Lua. NULL for Jolt, which runs `jolt_case`.
    int threads;
    int rounds;     // Completed so far.
    double seconds; // That they took.
    bool failed;    // Whether a round ended without its figures.
    bench_result results[BENCH_MAX_GROUP];
} bench_contender;

// Runs one more round of a group's cases, and records the results.
void bench_run_round(bench_contender *contender, const bench_group *group,
                     const bench_options *options);

#endif
