// Runs a program, or a benchmark that is a level in this folder.
#ifndef BENCH_SCRIPT_H
#define BENCH_SCRIPT_H

#include <stdbool.h>
#include <stdio.h>

// Returns whether it succeeded. `printed` takes its output, unless it is NULL.
bool bench_run_program(char **arguments, FILE *printed);

// Returns whether it met its targets. Its output goes into `text` or, with none, to our own.
bool bench_run_script(const char *name, int threads, int lanes, char *text, size_t size);

#endif
