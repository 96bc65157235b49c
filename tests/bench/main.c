// Runs each scene alternately in Nadir and in Jolt, and prints the median times, their ratio, and
// the quality of the same runs that were timed. Exits with 1 if Nadir misses a target.
#include "cars.h"
#include "cases.h"
#include "drawing.h"
#include "fields.h"
#include "joints.h"
#include "scaling.h"
#include "script.h"
#include "startup.h"
#include "threads.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: nadir-bench [SCENE...] [--rounds N] [--threads N] [--simd 4|8|16] [--no-peer]\n"
    "Scenes: pyramid, pile, terrain, kinematic, dynamic, rays, snapshot, hover, joint_grid,\n"
    "ragdolls, cars; and with no peer, memory, scale, idle, threads, scripts, language, startup, "
    "fields, "
    "draw, live.\n"
    "By default: all, 3 rounds, on 1 and 2 threads.\n";

// The scenes that are not in bench_cases.
enum {
    MEMORY = BENCH_CASES,
    SCALE,
    IDLE,
    THREADS,
    SCRIPTS,
    LANGUAGE,
    STARTUP,
    FIELDS,
    DRAW,
    LIVE,
    JOINT_GRID,
    RAGDOLLS,
    CARS,
    SCENES
};
static const char *const other_names[] = {"memory",     "scale",    "idle",   "threads", "scripts",
                                          "language",   "startup",  "fields", "draw",    "live",
                                          "joint_grid", "ragdolls", "cars"};

typedef struct options {
    unsigned scenes; // A bit for each of bench_cases, then one for each scene in the enum above.
    int rounds, threads, lanes;
    bool no_peer;
} options;

// Times one case in both engines and prints the result. Returns whether Nadir met its targets for
// speed and quality.
static bool compare(const bench_case *test, const bench_scene *scene, int threads,
                    const options *chosen) {
    bench_run runs[2] = {{test, scene, &bench_nadir, threads, .lanes = chosen->lanes},
                         {test, scene, &bench_jolt, threads, .lanes = chosen->lanes}};
    double times[2][BENCH_MAX_ROUNDS], medians[2] = {0};
    bool passed[2] = {true, true};
    int engines = chosen->no_peer ? 1 : 2;
    for (int i = 0; i < chosen->rounds * engines; i++) {
        times[i % engines][i / engines] = test->measure(&runs[i % engines]);
        passed[i % engines] &= runs[i % engines].sound;
    }

    printf("%s, %d thread%s\n", test->name, threads, threads == 1 ? "" : "s");
    for (int i = 0; i < engines; i++) {
        medians[i] = bench_median(times[i], chosen->rounds);
        printf("  %-6s %7.2f ms %-9s %s%s\n", runs[i].engine->name, medians[i], test->unit,
               runs[i].quality, passed[i] ? "" : " (below the required quality)");
    }
    bool fast = chosen->no_peer || medians[1] >= test->target * medians[0];
    if (!chosen->no_peer) {
        printf("  ratio  %7.2f x            target %.1f x: %s\n", medians[1] / medians[0],
               test->target, fast ? "met" : "MISSED");
    }
    fflush(stdout);
    return fast && passed[0];
}

static bool parse(char **words, options *chosen) {
    for (; *words; words++) {
        int *number = strcmp(*words, "--rounds") == 0    ? &chosen->rounds
                      : strcmp(*words, "--threads") == 0 ? &chosen->threads
                      : strcmp(*words, "--simd") == 0    ? &chosen->lanes
                                                         : NULL;
        int scene = 0;
        while (scene < SCENES &&
               strcmp(*words, scene < BENCH_CASES ? bench_cases[scene].name
                                                  : other_names[scene - BENCH_CASES]) != 0) {
            scene++;
        }
        if (number && words[1]) {
            *number = (int)strtol(*++words, NULL, 10);
        } else if (strcmp(*words, "--no-peer") == 0) {
            chosen->no_peer = true;
        } else if (scene < SCENES) {
            chosen->scenes |= 1u << scene;
        } else {
            return false;
        }
    }
    return chosen->rounds >= 1 && chosen->rounds <= BENCH_MAX_ROUNDS && chosen->threads >= 0;
}

int main(int argc, char **argv) {
    options chosen = {.rounds = 3};
    if (argc < 1 || !parse(argv + 1, &chosen)) {
        fputs(usage, stderr);
        return 2;
    }
    printf("%d ticks of 1/%d s; medians of %d interleaved rounds; the peer is Jolt " JOLT_BUILD
           "\n",
           BENCH_TICKS, BENCH_RATE, chosen.rounds);
    unsigned scenes = chosen.scenes ? chosen.scenes : ~0u;
    int threads = chosen.threads ? chosen.threads : 1;
    bool met = !(scenes >> MEMORY & 1) || bench_memory(chosen.lanes);
    met &= !(scenes >> SCALE & 1) || bench_scale(threads, chosen.lanes);
    met &= !(scenes >> STARTUP & 1) || bench_startup();
    for (int i = 0; i < BENCH_CASES; i++) {
        if (scenes >> i & 1) {
            static bench_scene scene;
            memset(&scene, 0, sizeof scene);
            bench_cases[i].build(&scene);
            met &= compare(&bench_cases[i], &scene, threads, &chosen);
            met &= chosen.threads != 0 || bench_cases[i].serial ||
                   compare(&bench_cases[i], &scene, 2, &chosen);
        }
    }
    for (int i = JOINT_GRID; i <= RAGDOLLS; i++) {
        met &=
            !(scenes >> i & 1) ||
            bench_joints(i == JOINT_GRID ? &bench_joint_grid : &bench_ragdolls, chosen.rounds,
                         chosen.threads, chosen.lanes, chosen.no_peer ? NULL : &bench_jolt_joints);
    }
    met &=
        !(scenes >> CARS & 1) || bench_cars(chosen.rounds, threads, chosen.lanes, chosen.no_peer);
    met &= !(scenes >> IDLE & 1) || bench_idle(threads, chosen.lanes);
    met &= !(scenes >> THREADS & 1) || bench_threads(chosen.lanes);
    met &=
        !(scenes >> SCRIPTS & 1) || bench_run_script("scripts.lua", threads, chosen.lanes, NULL, 0);
    met &= !(scenes >> LANGUAGE & 1) ||
           bench_run_script("language.lua", threads, chosen.lanes, NULL, 0);
    met &= !(scenes >> FIELDS & 1) || bench_fields(chosen.rounds, threads, chosen.lanes);
    met &= !(scenes >> DRAW & 1) || bench_drawing();
    met &= !(scenes >> LIVE & 1) || bench_run_script("live.lua", threads, chosen.lanes, NULL, 0);
    return met ? 0 : 1;
}
