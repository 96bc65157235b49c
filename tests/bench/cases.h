// The comparisons with the peer: what each builds, what it times, and its target.
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "engine.h"

typedef struct bench_case bench_case;

typedef struct bench_run {
    const bench_case *test;
    const bench_scene *scene;
    const bench_engine *engine;
    int threads, lanes;
    char quality[128]; // The run fills in this and the next.
    bool sound;
} bench_run;

struct bench_case {
    const char *name;
    double target; // How many times faster than the peer Nadir must be.
    bench_builder *build;
    double (*measure)(bench_run *run); // In milliseconds for each `unit`.
    const char *unit;
    bench_judge *judge;
    bool serial; // What it times takes one thread, however many there are.
};

#define BENCH_CASES 8
extern const bench_case bench_cases[BENCH_CASES];

// Prints the most memory that a process takes to run the pile, and returns whether that is little
// enough. It counts what this process holds, so it goes first.
bool bench_memory(int lanes);

#endif
