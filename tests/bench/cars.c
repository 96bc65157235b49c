// Times the cars in each engine by turns, and prints the ratios.
#include "cars.h"

#include "script.h"
#include "timing.h"

#include <string.h>

enum {
    NADIR,
    NADIR_WITH_LUA,
    JOLT_CYLINDERS,
    JOLT_RAYS,
    RUNS
};

typedef struct car_run {
    double times[BENCH_MAX_ROUNDS];
    char quality[128];
    bool failed;
} car_run;

static void time_engine(const bench_engine *engine, const bench_scene *scene, int threads,
                        int lanes, int round, car_run *run) {
    static bench_outcome outcomes[BENCH_MAX_BODIES];
    void *simulation = engine->create(scene, threads, lanes);
    double start = bench_milliseconds();
    for (int tick = 0; tick < BENCH_TICKS; tick++) {
        engine->step(simulation);
    }
    run->times[round] = (bench_milliseconds() - start) / BENCH_TICKS;
    engine->read(simulation, outcomes);
    engine->destroy(simulation);
    run->failed |= !bench_judge_cars(scene, outcomes, run->quality, sizeof run->quality);
}

bool bench_cars(int rounds, int threads, int lanes, bool no_peer) {
    static bench_scene scene;
    const bench_engine *engines[RUNS] = {&bench_nadir_cars, NULL, &bench_jolt_cylinder_cars,
                                         &bench_jolt_ray_cars};
    car_run runs[RUNS] = {0};
    int count = no_peer ? JOLT_CYLINDERS : RUNS;
    memset(&scene, 0, sizeof scene);
    bench_build_cars(&scene);
    for (int i = 0; i < rounds * count; i++) {
        car_run *run = &runs[i % count];
        if (engines[i % count]) {
            time_engine(engines[i % count], &scene, threads, lanes, i / count, run);
        } else {
            run->failed |= !bench_time_script("cars.lua", threads, lanes, &run->times[i / count],
                                              run->quality, sizeof run->quality);
        }
    }
    printf("cars, %d thread%s\n", threads, threads == 1 ? "" : "s");
    double medians[RUNS] = {0};
    for (int i = 0; i < count; i++) {
        medians[i] = bench_median(runs[i].times, rounds);
        printf("  %-16s %7.2f ms a tick; %s\n", engines[i] ? engines[i]->name : "Nadir, with Lua",
               medians[i], runs[i].quality);
    }
    bool met = !runs[NADIR].failed && !runs[NADIR_WITH_LUA].failed;
    if (!no_peer) {
        // Nadir casts each wheel's shape, so the targets are against Jolt doing the same.
        double jolt = medians[JOLT_CYLINDERS];
        met &= bench_at_least("x Jolt's cylinders, in C alone", jolt / medians[NADIR], 2);
        met &= bench_at_least("x Jolt's cylinders, with Lua", jolt / medians[NADIR_WITH_LUA], 1);
        printf("  %7.3g x Jolt's rays in C alone, and %.3g x with Lua\n",
               medians[JOLT_RAYS] / medians[NADIR], medians[JOLT_RAYS] / medians[NADIR_WITH_LUA]);
    }
    fflush(stdout);
    return met;
}
