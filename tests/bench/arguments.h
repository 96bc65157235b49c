// Reads the parts of the command line that the benchmark's programs have in common.
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include "nadir/nadir.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// If `words` start with `flag` and a whole number from `low` to `high`, stores the number and
// returns true.
static inline bool bench_read_flag(char **words, const char *flag, int low, int high, int *number) {
    if (strcmp(words[0], flag) != 0 || !words[1]) {
        return false;
    }
    char *end;
    long value = strtol(words[1], &end, 10);
    if (end == words[1] || *end || value < low || value > high) {
        return false;
    }
    *number = (int)value;
    return true;
}

// The same for the flags that say how a scene is run. Ticks or lanes of 0 select the default.
static inline bool bench_read_run_flag(char **words, int *ticks, int *threads, int *lanes) {
    return bench_read_flag(words, "--ticks", 0, INT_MAX, ticks) ||
           bench_read_flag(words, "--threads", 1, ND_MAX_THREADS, threads) ||
           bench_read_flag(words, "--simd", 0, 16, lanes);
}

static inline void bench_refuse_word(const char *word) {
    fprintf(stderr, "bench: \"%s\" is not a scene, or a flag with a valid value\n", word);
}

#endif
