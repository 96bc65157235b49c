// Runs another program, or a benchmark that is written as a Lua level in this folder.
#ifndef BENCH_SCRIPT_H
#define BENCH_SCRIPT_H

#include <stdbool.h>
#include <stdio.h>

// Runs a program, and returns whether it succeeded. Its standard output goes to `output`, unless
// that is NULL.
bool bench_run_program(char **arguments, FILE *output);

// Runs a level with a `nadir` program, in the same way.
bool bench_run_level(const char *program, const char *name, int threads, int lanes, FILE *output);

#endif
