// nadir test: finds scenario files, and runs each in a Lua state of its own.
#include "commands.h"
#include "interpreter.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct test_run {
    const host_options *options;
    const char *path; // Of the file being run.
    long long passed, failed;
} test_run;

static int run_scenarios(lua_State *L) {
    test_run *run = lua_touserdata(L, 1);
    host_push_library_function(L, "nadir.runner", "run_file");
    lua_pushstring(L, run->path);
    lua_pushstring(L, run->options->filter);
    lua_call(L, 2, 2);
    run->passed += lua_tointeger(L, -2);
    run->failed += lua_tointeger(L, -1);
    return 0;
}

static void run_file(test_run *run, const char *path) {
    run->path = path;
    bool ran = host_with_interpreter(run->options, run_scenarios, run);
    run->failed += !ran;
    run->path = NULL;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool is_script(const char *path) {
    size_t length = strlen(path);
    return length > 4 && strcmp(path + length - 4, ".lua") == 0;
}

// Links to folders are not followed, since they can form a loop.
static void run_folder(test_run *run, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0) {
        run->failed += host_complain(1, "cannot read %s: %s", folder, strerror(errno));
        return;
    }
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        struct stat status;
        snprintf(path, sizeof path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 entries[i]->d_name);
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            run_folder(run, path);
        } else if (is_script(path)) {
            run_file(run, path);
        }
        free(entries[i]);
    }
    free((void *)entries);
}

int host_run_tests(const host_options *options) {
    struct stat status;
    for (int i = 0; i < options->path_count; i++) {
        if (stat(options->paths[i], &status) != 0) {
            return host_complain(EXIT_USAGE, "cannot open %s: %s", options->paths[i],
                                 strerror(errno));
        }
    }
    test_run run = {.options = options};
    for (int i = 0; i < options->path_count; i++) {
        if (stat(options->paths[i], &status) == 0 && S_ISDIR(status.st_mode)) {
            run_folder(&run, options->paths[i]);
        } else {
            run_file(&run, options->paths[i]);
        }
    }
    if (run.passed + run.failed == 0) {
        host_complain(EXIT_FAILED, options->filter ? "no scenario's name contains the filter"
                                                   : "found no scenarios");
    }
    printf("%lld passed, %lld failed\n", run.passed, run.failed);
    return run.passed > 0 && run.failed == 0 ? EXIT_OK : EXIT_FAILED;
}
