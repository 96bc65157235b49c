// Runs each scene in Nadir and in Jolt by turns, and prints the medians, their ratio and the
// quality of the very runs that were timed. Exits with 1 if Nadir misses a target.
#include "drawing.h"
#include "engine.h"
#include "fields.h"
#include "timing.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: nadir-bench [SCENE...] [--rounds N] [--threads N] [--simd 4|8|16] [--no-peer]\n"
    "Scenes: pyramid, pile, terrain, fields, draw, live.\n"
    "By default: all, 3 rounds, on 1 and 2 threads.\n";

// The scenes that have no peer.
enum {
    FIELDS = BENCH_CASES,
    DRAW,
    LIVE,
    SCENES
};
static const char *const other_names[] = {"fields", "draw", "live"};

typedef struct options {
    unsigned scenes; // A bit for each case, and then for each of the others.
    int rounds, threads, lanes;
    bool no_peer;
} options;

typedef struct result {
    double milliseconds[BENCH_MAX_ROUNDS];
    char quality[128];
    bool flawed;
} result;

static bool compare(const bench_case *test, const bench_scene *scene, int threads,
                    const options *chosen) {
    static bench_outcome outcomes[BENCH_MAX_BODIES];
    const bench_engine *engines[2] = {&bench_nadir, &bench_jolt};
    result results[2] = {0};
    int engine_count = chosen->no_peer ? 1 : 2;
    for (int run = 0; run < chosen->rounds * engine_count; run++) {
        const bench_engine *engine = engines[run % engine_count];
        result *own = &results[run % engine_count];
        void *simulation = engine->create(scene, threads, chosen->lanes);
        double start = bench_milliseconds();
        for (int tick = 0; tick < BENCH_TICKS; tick++) {
            engine->step(simulation);
        }
        own->milliseconds[run / engine_count] = (bench_milliseconds() - start) / BENCH_TICKS;
        engine->finish(simulation, outcomes);
        own->flawed |= !test->judge(scene, outcomes, own->quality, sizeof own->quality);
    }

    double times[2] = {0};
    printf("%s, %d thread%s\n", test->name, threads, threads == 1 ? "" : "s");
    for (int i = 0; i < engine_count; i++) {
        times[i] = bench_median(results[i].milliseconds, chosen->rounds);
        printf("  %-6s %7.2f ms a tick   %s%s\n", engines[i]->name, times[i], results[i].quality,
               results[i].flawed ? " (below the required quality)" : "");
    }
    bool fast = chosen->no_peer || times[1] >= test->target * times[0];
    if (!chosen->no_peer) {
        printf("  ratio  %7.2f x           target %.1f x: %s\n", times[1] / times[0], test->target,
               fast ? "met" : "MISSED");
    }
    fflush(stdout);
    return fast && !results[0].flawed;
}

// Has the program run a benchmark that is a level.
static bool run_script(char *path) {
    char *arguments[] = {NADIR_PROGRAM,    "run", path, "--headless", "--seconds=0",
                         "--time-limit=0", NULL};
    pid_t child;
    int status;
    fflush(stdout);
    return posix_spawn(&child, NADIR_PROGRAM, NULL, NULL, arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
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
    chosen.scenes = chosen.scenes ? chosen.scenes : ~0u;
    bool met = true;
    for (int i = 0; i < BENCH_CASES; i++) {
        if (!(chosen.scenes >> i & 1)) {
            continue;
        }
        static bench_scene scene;
        memset(&scene, 0, sizeof scene);
        bench_cases[i].build(&scene);
        met &= compare(&bench_cases[i], &scene, chosen.threads ? chosen.threads : 1, &chosen);
        if (chosen.threads == 0) {
            met &= compare(&bench_cases[i], &scene, 2, &chosen);
        }
    }
    if (chosen.scenes >> FIELDS & 1) {
        met &= bench_fields(chosen.rounds, chosen.threads ? chosen.threads : 1, chosen.lanes);
    }
    met &= !(chosen.scenes >> DRAW & 1) || bench_drawing();
    met &= !(chosen.scenes >> LIVE & 1) || run_script(BENCH_FOLDER "/live.lua");
    return met ? 0 : 1;
}
