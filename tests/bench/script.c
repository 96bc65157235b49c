// Starting the program, and reading what it prints.
#include "script.h"

#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool bench_run_program(char **arguments, FILE *printed) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (printed) {
        posix_spawn_file_actions_adddup2(&actions, fileno(printed), STDOUT_FILENO);
    }
    pid_t child;
    int status;
    fflush(stdout);
    bool met = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
               waitpid(child, &status, 0) == child && status == 0;
    posix_spawn_file_actions_destroy(&actions);
    return met;
}

bool bench_run_script(const char *name, int threads, int lanes, char *text, size_t size) {
    char path[PATH_MAX], threads_flag[32], lanes_flag[32];
    snprintf(path, sizeof path, BENCH_FOLDER "/%s", name);
    snprintf(threads_flag, sizeof threads_flag, "--threads=%d", threads);
    snprintf(lanes_flag, sizeof lanes_flag, lanes ? "--simd=%d" : "--simd=auto", lanes);
    char *arguments[] = {NADIR_PROGRAM,    "run",       path,         "--headless", "--seconds=0",
                         "--time-limit=0", "--trusted", threads_flag, lanes_flag,   NULL};

    FILE *printed = text ? tmpfile() : NULL;
    bool met = bench_run_program(arguments, printed);
    if (text) {
        text[printed && fseek(printed, 0, SEEK_SET) == 0 ? fread(text, 1, size - 1, printed) : 0] =
            '\0';
    }
    if (printed) {
        fclose(printed);
    }
    return met;
}
