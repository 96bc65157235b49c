// The benchmarks that compare Nadir with Jolt: what each builds, what it times, and its target.
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "engine.h"

typedef struct bench_case bench_case;

// One timed run of one case in one engine.
typedef struct bench_run {
    const bench_case *test;
    const bench_scene *scene;
    const bench_engine *engine;
    int threads, lanes;
    char quality[128]; // Output: a description of the run's quality.
    bool sound;        // Output: whether that quality is good enough.
} bench_run;

struct bench_case {
    const char *name;
    double target; // How many times faster than Jolt Nadir must be.
    bench_builder *build;
    double (*measure)(bench_run *run); // Returns milliseconds per `unit`.
    const char *unit;
    bench_judge *judge;
    bool serial; // Whether the timed work uses only one thread, however many there are.
};

#define BENCH_CASES 8
extern const bench_case bench_cases[BENCH_CASES];

// Prints the peak memory of a process that runs the pile, and returns whether it meets the target.
// The figure includes what this process already holds, so call this first.
bool bench_memory(int lanes);

#endif
