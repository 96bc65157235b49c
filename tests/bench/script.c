// Starts child processes, and captures their output.
#include "script.h"

#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool bench_run_program(char **arguments, FILE *output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output) {
        posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    }
    pid_t child;
    int status;
    fflush(stdout);
    bool succeeded = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
                     waitpid(child, &status, 0) == child && status == 0;
    posix_spawn_file_actions_destroy(&actions);
    return succeeded;
}

bool bench_run_level(const char *program, const char *name, int threads, int lanes, FILE *output) {
    char path[PATH_MAX], threads_flag[32], lanes_flag[32];
    snprintf(path, sizeof path, BENCH_FOLDER "/%s", name);
    snprintf(threads_flag, sizeof threads_flag, "--threads=%d", threads);
    snprintf(lanes_flag, sizeof lanes_flag, lanes ? "--simd=%d" : "--simd=auto", lanes);
    char *arguments[] = {(char *)program,  "run",       path,         "--headless", "--seconds=0",
                         "--time-limit=0", "--trusted", threads_flag, lanes_flag,   NULL};
    return bench_run_program(arguments, output);
}
