// Runs the contenders by turns, and prints each speed-up beside its target.
#include "comparison.h"

#include "contender.h"

#include <limits.h>
#include <string.h>

// Unless the rounds are given, a contender starts no more of them after this many seconds.
#define SECONDS_FOR_ROUNDS 3
#define HASH_DIGITS 7

enum {
    NADIR,
    EARLIER,
    JOLT,
    TWO_THREADS,
    CONTENDERS
};

static const char *earlier_hash(const bench_options *options) {
    const char *slash = strrchr(options->earlier, '/');
    return slash ? slash + 1 : options->earlier;
}

static bool is_against_baseline(const bench_options *options) {
    return options->earlier && strncmp(earlier_hash(options), BENCH_BASELINE, HASH_DIGITS) == 0;
}

// Fills in the contenders that take part in a case. The others keep `threads` of 0.
static void enter_contenders(bench_contender *contenders, const bench_case *test,
                             const bench_options *options) {
    int threads = options->threads ? options->threads : 1;
    if (!options->no_peer && (test->build || test->jolt_case)) {
        contenders[JOLT] =
            (bench_contender){"Jolt", PROGRAM_FOLDER "/jolt-scene", .threads = threads};
    }
    if (test->is_jolt_only) {
        return;
    }
    contenders[NADIR] = (bench_contender){"Nadir", PROGRAM_FOLDER "/nadir-scene", NADIR_PROGRAM,
                                          .threads = threads};
    if (!options->threads && !test->is_serial && !test->calls) {
        contenders[TWO_THREADS] = contenders[NADIR];
        contenders[TWO_THREADS].threads = 2;
    }
    // The baseline can run only the cases that have a target over it.
    if (options->earlier && (test->target > 0 || !is_against_baseline(options))) {
        static char program[PATH_MAX];
        snprintf(program, sizeof program, "%s/build/nadir", options->earlier);
        bench_contender *earlier = &contenders[EARLIER];
        *earlier =
            (bench_contender){"", PROGRAM_FOLDER "/earlier-scene", program, .threads = threads};
        snprintf(earlier->name, sizeof earlier->name, "%.*s", HASH_DIGITS, earlier_hash(options));
    }
}

static void take_turns(bench_contender *contenders, const bench_group *group,
                       const bench_options *options) {
    // Calls are made from one thread, so only the group's ticks are timed on two.
    bench_group ticks_only = {1, {group->cases[0]}};
    for (int round = 0; round < (options->rounds ? options->rounds : BENCH_DEFAULT_ROUNDS);
         round++) {
        for (int i = 0; i < CONTENDERS; i++) {
            bench_contender *next = &contenders[i];
            if (next->threads && !next->failed &&
                (options->rounds || next->seconds < SECONDS_FOR_ROUNDS)) {
                bench_run_round(next, i == TWO_THREADS ? &ticks_only : group, options);
            }
        }
    }
}

// Prints a contender's line for one of the group's cases. Returns its median time, or 0 if it has
// none.
static double report_time(bench_contender *contender, int index) {
    if (contender->failed) {
        printf("  %-7s could not run it\n", contender->name);
    }
    if (contender->failed || contender->rounds == 0) {
        return 0;
    }
    bench_result *result = &contender->results[index];
    double median = bench_median(result->times, contender->rounds);
    printf("  %-7s %7.4g ms on %d thread%s %d round%s %s\n", contender->name, median,
           contender->threads, contender->threads == 1 ? ", " : "s,", contender->rounds,
           contender->rounds == 1 ? ": " : "s:", result->quality);
    return median;
}

// Prints `slower / faster` if both were measured. Returns false if that misses a target.
static bool report_speed_up(const char *what, double slower, double faster, double target) {
    if (slower == 0 || faster == 0) {
        return true;
    }
    if (target == 0) {
        printf("  %7.3g %s\n", slower / faster, what);
        return true;
    }
    return bench_at_least(what, slower / faster, target);
}

static bool report_case(bench_contender *contenders, const bench_case *test, int index,
                        const bench_options *options) {
    printf("%s\n", test->name);
    double times[CONTENDERS] = {0};
    for (int i = 0; i < (test->calls ? TWO_THREADS : CONTENDERS); i++) {
        times[i] = report_time(&contenders[i], index);
    }
    // The targets are for whole scenes on one thread.
    bool is_whole = options->ticks == 0 || test->level;
    bool has_targets = is_whole && options->threads <= 1;
    bool met = !contenders[NADIR].failed && !contenders[TWO_THREADS].failed &&
               !contenders[JOLT].failed &&
               !(is_whole && strstr(contenders[NADIR].results[index].quality, BENCH_MISSED));
    char over_earlier[64];
    snprintf(over_earlier, sizeof over_earlier, "times as fast as %s", contenders[EARLIER].name);
    met &= report_speed_up(over_earlier, times[EARLIER], times[NADIR],
                           has_targets && is_against_baseline(options) ? test->target : 0);
    met &= report_speed_up("times as fast as Jolt", times[JOLT], times[NADIR],
                           has_targets ? test->jolt_target : 0);
    met &= report_speed_up("times as fast on two threads", times[NADIR], times[TWO_THREADS],
                           has_targets ? test->two_thread_target : 0);
    fflush(stdout);
    return met;
}

static bool compare_group(const bench_group *group, const bench_options *options) {
    bench_contender contenders[CONTENDERS] = {0};
    enter_contenders(contenders, group->cases[0], options);
    take_turns(contenders, group, options);
    bool met = true;
    for (int i = 0; i < group->count && (contenders[NADIR].threads || contenders[JOLT].threads);
         i++) {
        met &= report_case(contenders, group->cases[i], i, options);
    }
    return met;
}

bool bench_compare(const bool *chosen, const bench_options *options) {
    bool met = true;
    bench_group group = {0};
    for (int i = 0; i < BENCH_CASES; i++) {
        const bench_case *test = &bench_cases[i];
        if (chosen[i]) {
            group.cases[group.count++] = test;
        }
        bool next_shares_scene = i + 1 < BENCH_CASES && test->build && test[1].build == test->build;
        if (group.count > 0 && !next_shares_scene) {
            met &= compare_group(&group, options);
            group.count = 0;
        }
    }
    return met;
}
