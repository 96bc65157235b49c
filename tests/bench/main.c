// nadir-bench: reads the command line, and runs the chosen scenes. Exits with 1 if Nadir misses a
// target or a scene's required quality.
#include "arguments.h"
#include "cases.h"
#include "comparison.h"
#include "drawing.h"
#include "fields.h"
#include "memory.h"
#include "scaling.h"
#include "script.h"
#include "startup.h"
#include "threads.h"
#include "timing.h"

// The scenes that only this build of Nadir runs, in the order in which they run.
typedef enum solo {
    MEMORY,
    SCALE,
    STARTUP,
    IDLE,
    THREADS,
    FIELDS,
    SCRIPTS,
    LANGUAGE,
    DRAW,
    ANIMATED,
    LIVE,
    HOSTING,
    SOLOS
} solo;
static const char *const solo_names[SOLOS] = {"memory",  "scale",    "startup", "idle",
                                              "threads", "fields",   "scripts", "language",
                                              "draw",    "animated", "live",    "hosting"};

typedef struct choice {
    bool any, cases[BENCH_CASES], solos[SOLOS];
} choice;

static bool run_solo(solo scene, const bench_options *options) {
    int threads = options->threads ? options->threads : 1, lanes = options->lanes;
    switch (scene) {
    case MEMORY:
        return bench_memory(lanes);
    case SCALE:
        return bench_scale(threads, lanes);
    case STARTUP:
        return bench_startup();
    case IDLE:
        return bench_idle(threads, lanes);
    case THREADS:
        return bench_threads(lanes);
    case FIELDS:
        return bench_fields(options->rounds ? options->rounds : 1, threads, lanes);
    case SCRIPTS:
        return bench_run_level(NADIR_PROGRAM, "scripts.lua", threads, lanes, NULL);
    case LANGUAGE:
        return bench_run_level(NADIR_PROGRAM, "language.lua", threads, lanes, NULL);
    case DRAW:
        return bench_drawing();
    case ANIMATED:
        return bench_run_level(NADIR_PROGRAM, "animated.lua", threads, lanes, NULL);
    case LIVE:
        return bench_run_level(NADIR_PROGRAM, "live.lua", threads, lanes, NULL);
    default:
        return bench_run_program((char *[]){PROGRAM_FOLDER "/hosting-scene", NULL}, NULL);
    }
}

// Chooses the scene of that name, or one of the two sets. Returns whether the name is known.
static bool choose(const char *name, choice *chosen) {
    bool is_known = false;
    for (int i = 0; i < BENCH_CASES; i++) {
        if (strcmp(name, bench_cases[i].name) == 0 || strcmp(name, "compared") == 0) {
            is_known = chosen->cases[i] = true;
        }
    }
    for (int i = 0; i < SOLOS; i++) {
        if (strcmp(name, solo_names[i]) == 0 || strcmp(name, "solo") == 0) {
            is_known = chosen->solos[i] = true;
        }
    }
    chosen->any |= is_known;
    return is_known;
}

static bool parse(char **words, bench_options *options, choice *chosen) {
    for (; *words; words++) {
        if (strcmp(*words, "--no-peer") == 0) {
            options->no_peer = true;
        } else if (strcmp(*words, "--against") == 0 && words[1]) {
            options->earlier = *++words;
        } else if (bench_read_flag(words, "--rounds", 1, BENCH_MAX_ROUNDS, &options->rounds) ||
                   bench_read_run_flag(words, &options->ticks, &options->threads,
                                       &options->lanes)) {
            words++;
        } else if (!choose(*words, chosen)) {
            bench_refuse_word(*words);
            return false;
        }
    }
    return true;
}

static void print_usage(void) {
    fputs("usage: ./run.sh bench [SCENE...] [--against COMMIT] [--no-peer] [--rounds 1..15]\n"
          "                      [--threads N] [--simd 4|8|16] [--ticks N]\n"
          "`compared` is these scenes:",
          stderr);
    for (int i = 0; i < BENCH_CASES; i++) {
        fprintf(stderr, " %s", bench_cases[i].name);
    }
    fputs("\n`solo` is these:", stderr);
    for (int i = 0; i < SOLOS; i++) {
        fprintf(stderr, " %s", solo_names[i]);
    }
    fputs("\nWith no scene, all of them run.\n", stderr);
}

int main(int argc, char **argv) {
    bench_options options = {0};
    choice chosen = {0};
    if (argc < 1 || !parse(argv + 1, &options, &chosen)) {
        print_usage();
        return 2;
    }
    if (!chosen.any) {
        choose("compared", &chosen);
        choose("solo", &chosen);
    }
    // `memory` must start the first child process.
    bool met = !chosen.solos[MEMORY] || run_solo(MEMORY, &options);
    met &= bench_compare(chosen.cases, &options);
    for (int i = MEMORY + 1; i < SOLOS; i++) {
        met &= !chosen.solos[i] || run_solo((solo)i, &options);
    }
    return met ? 0 : 1;
}
