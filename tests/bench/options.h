// What nadir-bench's command line asks for.
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

#define BENCH_DEFAULT_ROUNDS 3

// A number that was not given is 0.
typedef struct bench_options {
    int rounds, threads, lanes, ticks;
    bool no_peer;
    const char *earlier; // The folder of a commit to compare with, or NULL. Its name is the hash.
} bench_options;

#endif
