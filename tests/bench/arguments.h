// Reads the command line's flags that take a number.
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include <stdbool.h>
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

#endif
