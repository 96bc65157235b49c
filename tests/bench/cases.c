// The timed part of each comparison with Jolt, and the memory benchmark.
#include "cases.h"

#include "script.h"
#include "timing.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define RAYS 1000000
#define SNAPSHOTS 15
#define TICKS_AFTER_RESTORE 20
#define MAX_MEGABYTES 40

static bench_outcome outcomes[BENCH_MAX_BODIES];

static void take_ticks(const bench_run *run, void *simulation, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        run->engine->step(simulation);
    }
}

static double time_ticks(bench_run *run) {
    void *simulation = run->engine->create(run->scene, run->threads, run->lanes);
    double start = bench_milliseconds();
    take_ticks(run, simulation, BENCH_TICKS);
    double per_tick = (bench_milliseconds() - start) / BENCH_TICKS;
    run->engine->read(simulation, outcomes);
    run->engine->destroy(simulation);
    run->sound = run->test->judge(run->scene, outcomes, run->quality, sizeof run->quality);
    return per_tick;
}

static double time_rays(bench_run *run) {
    static bench_ray rays[RAYS];
    bench_make_rays(rays, RAYS);
    void *simulation = run->engine->create(run->scene, run->threads, run->lanes);
    take_ticks(run, simulation, BENCH_TICKS);
    int misses = 0;
    double cosine_sum = 0, start = bench_milliseconds();
    for (int i = 0; i < RAYS; i++) {
        float cosine = run->engine->cast(simulation, &rays[i]);
        misses += cosine == 0;
        cosine_sum += cosine;
    }
    double total = bench_milliseconds() - start;
    run->engine->destroy(simulation);
    snprintf(run->quality, sizeof run->quality, "%d missed, mean cosine to the normal %.3f", misses,
             cosine_sum / RAYS);
    run->sound = misses == 0;
    return total;
}

static double time_snapshots(bench_run *run) {
    static bench_outcome expected[BENCH_MAX_BODIES];
    const bench_engine *engine = run->engine;
    void *simulation = engine->create(run->scene, run->threads, run->lanes);
    take_ticks(run, simulation, BENCH_TICKS);
    double times[SNAPSHOTS];
    for (int i = 0; i < SNAPSHOTS; i++) {
        take_ticks(run, simulation, 1);
        double start = bench_milliseconds();
        engine->save(simulation);
        engine->restore(simulation);
        times[i] = bench_milliseconds() - start;
    }
    engine->save(simulation);
    take_ticks(run, simulation, TICKS_AFTER_RESTORE);
    engine->read(simulation, expected);
    engine->restore(simulation);
    take_ticks(run, simulation, TICKS_AFTER_RESTORE);
    engine->read(simulation, outcomes);
    engine->destroy(simulation);
    int different = 0;
    for (int i = 0; i < run->scene->body_count; i++) {
        const double *a = outcomes[i].position, *b = expected[i].position;
        different +=
            a[0] != b[0] || a[1] != b[1] || a[2] != b[2] || outcomes[i].speed != expected[i].speed;
    }
    snprintf(run->quality, sizeof run->quality, "%d bodies differ %d ticks after a restore",
             different, TICKS_AFTER_RESTORE);
    run->sound = different == 0;
    return bench_median(times, SNAPSHOTS);
}

// Nadir runs a level, because its hovercraft are Lua classes. Jolt runs its kinematic characters
// for comparison.
static double time_hover(bench_run *run) {
    if (run->engine != &bench_nadir) {
        return time_ticks(run);
    }
    double per_tick;
    run->sound = bench_time_script("hover.lua", run->threads, run->lanes, &per_tick, run->quality,
                                   sizeof run->quality);
    return per_tick;
}

const bench_case bench_cases[BENCH_CASES] = {
    {"pyramid", 5, bench_build_pyramid, time_ticks, "a tick", bench_judge_pyramid, false},
    {"pile", 5, bench_build_pile, time_ticks, "a tick", bench_judge_pile, false},
    {"terrain", 3, bench_build_terrain, time_ticks, "a tick", bench_judge_terrain, false},
    {"kinematic", 2, bench_build_kinematic_walkers, time_ticks, "a tick", bench_judge_walkers,
     false},
    {"dynamic", 2, bench_build_rigid_walkers, time_ticks, "a tick", bench_judge_walkers, false},
    {"rays", 2, bench_build_terrain, time_rays, "a million", NULL, true},
    {"snapshot", 3, bench_build_pile, time_snapshots, "for both", NULL, true},
    {"hover", 1, bench_build_kinematic_walkers, time_hover, "a tick", bench_judge_walkers, false},
};

bool bench_memory(int lanes) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        static bench_scene scene;
        bench_build_pile(&scene);
        bench_run run = {&bench_cases[1], &scene, &bench_nadir, 1, .lanes = lanes};
        time_ticks(&run);
        _exit(!run.sound);
    }
    int status = 1;
    struct rusage usage = {0};
    bool passed = child > 0 && wait4(child, &status, 0, &usage) == child && status == 0;
    double megabytes = (double)usage.ru_maxrss / 1024;
    passed &= megabytes < MAX_MEGABYTES;
    printf("memory\n  the pile's process peaks at %.1f MB; target %d MB: %s\n", megabytes,
           MAX_MEGABYTES, passed ? "met" : "MISSED");
    return passed;
}
