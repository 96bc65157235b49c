// Runs another program, or a benchmark that is written as a Lua level in this folder.
#ifndef BENCH_SCRIPT_H
#define BENCH_SCRIPT_H

#include <stdbool.h>
#include <stdio.h>

// Runs a program, and returns whether it succeeded. Its standard output goes to `output`, unless
// that is NULL.
bool bench_run_program(char **arguments, FILE *output);

// Runs a level, and returns whether it met its targets. Its output goes into `text`, or to standard
// output if `text` is NULL.
bool bench_run_script(const char *name, int threads, int lanes, char *text, size_t size);

// Runs a level that prints one line: a time, and then its quality. Returns as bench_run_script
// does.
bool bench_time_script(const char *name, int threads, int lanes, double *time, char *quality,
                       size_t size);

#endif
