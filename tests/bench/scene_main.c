// The program that runs cases once, in one engine, and prints a line for each:
//
//     NAME: TIME ms; QUALITY
//
// It is built for Nadir, for Jolt and for an earlier commit, and nadir-bench runs those by turns.
#include "arguments.h"
#include "cases.h"

#include <math.h>
#include <stdio.h>

typedef struct options {
    bool chosen[BENCH_CASES];
    int ticks, threads, lanes;
    bool no_quality; // Skips measuring the quality of ticks, which keeps it out of a profile.
} options;

static bench_scene scene;
static bench_run run;

static void end_run(void) {
    if (run.simulation) {
        run.engine->destroy(run.simulation);
        memset(&scene, 0, sizeof scene);
    }
    if (run.ruler) {
        bench_nadir.destroy(run.ruler);
    }
    run.simulation = run.ruler = NULL;
}

// Builds a case's scene and takes its ticks. Returns the mean time of a tick.
static double start_run(const bench_case *test, const options *given) {
    int ticks = given->ticks && given->ticks < test->ticks ? given->ticks : test->ticks;
    test->build(&scene);
    run.scene = &scene;
    run.engine = &BENCH_ENGINE;
    run.simulation = run.engine->create(&scene, given->threads, given->lanes);
    run.threads = given->threads;
    run.is_cut_short = ticks < test->ticks;
    run.worst = run.tick = 0;
    double total = 0;
    while (run.tick < ticks) {
        total += bench_run_ticks(&run, 1);
        if (test->watch && !given->no_quality) {
            bench_read(&run);
            run.worst = fmax(run.worst, test->watch(&run).worst);
        }
    }
    return total / ticks;
}

static const bench_case *find_case(const char *name) {
    for (int i = 0; i < BENCH_CASES; i++) {
        if (strcmp(name, bench_cases[i].name) == 0) {
            return &bench_cases[i];
        }
    }
    return NULL;
}

static bool parse(char **words, options *given) {
    bool any = false;
    for (; *words; words++) {
        const bench_case *test = find_case(*words);
        if (test && test->build) {
            any = given->chosen[test - bench_cases] = true;
        } else if (strcmp(*words, "--no-quality") == 0) {
            given->no_quality = true;
        } else if (bench_read_run_flag(words, &given->ticks, &given->threads, &given->lanes)) {
            words++;
        } else {
            bench_refuse_word(*words);
            return false;
        }
    }
    return any;
}

static void print_usage(const char *program) {
    fprintf(stderr,
            "usage: %s SCENE... [--ticks N] [--threads N] [--simd 4|8|16] [--no-quality]\nScenes:",
            program);
    for (int i = 0; i < BENCH_CASES; i++) {
        if (bench_cases[i].build) {
            fprintf(stderr, " %s", bench_cases[i].name);
        }
    }
    fputs("\n", stderr);
}

int main(int argc, char **argv) {
    options given = {.threads = 1};
    if (argc < 1 || !parse(argv + 1, &given)) {
        print_usage(argv[0]);
        return 2;
    }
    bench_builder *built = NULL;
    for (const bench_case *test = bench_cases; test < bench_cases + BENCH_CASES; test++) {
        if (!given.chosen[test - bench_cases]) {
            continue;
        }
        double time = 0;
        if (test->build != built) {
            end_run();
            time = start_run(test, &given);
            built = test->build;
        }
        run.quality[0] = '\0';
        if (test->calls) {
            time = test->calls(&run);
        } else if (!given.no_quality) {
            bench_read(&run);
            test->judge(&run);
        }
        printf("%s: %.6f ms; %s\n", test->name, time, run.quality);
        fflush(stdout);
    }
    end_run();
    return 0;
}
