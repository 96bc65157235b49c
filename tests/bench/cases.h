// The cases that are timed in more than one engine or commit: what each runs, and its targets.
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "calls.h"
#include "errors.h"
#include "judges.h"

// The commit that `target` is measured against.
#define BENCH_BASELINE "02a7e09"

typedef struct bench_case {
    const char *name;
    // A case in C has a scene. Either its ticks are timed and judged, or `calls` are timed after
    // them. Cases with the same scene are neighbours in the table, and can share one run.
    bench_builder *build;
    int ticks;
    bench_judge *judge;
    bench_gauge *watch; // If set, it is measured after every tick, and the worst value is kept.
    bench_calls *calls;
    // A case in Lua has a level in this folder, and may name a case that Jolt runs beside it.
    const char *level, *jolt_case;
    bool is_jolt_only;
    bool is_serial; // Whether a second thread has nothing to do.
    // Speed-ups, or 0 for no target: over BENCH_BASELINE, over Jolt, and on two threads over one.
    double target, jolt_target, two_thread_target;
} bench_case;

#define BENCH_CASES 22
extern const bench_case bench_cases[BENCH_CASES];

#endif
