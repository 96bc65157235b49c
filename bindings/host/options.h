// The command line.
#ifndef HOST_OPTIONS_H
#define HOST_OPTIONS_H

#include "nadir/world.h"

enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2
};

typedef enum host_command {
    COMMAND_RUN = 1,
    COMMAND_TEST = 2,
    COMMAND_GYM = 4,
    ANY_COMMAND = 7
} host_command;

typedef struct host_options {
    host_command command;
    char **paths;
    int path_count;

    nd_world_def world;
    long long seed;
    double time_limit; // For one call into a level, in seconds. 0 is none.

    bool headless, watch, hash;
    bool picker;    // It opens in place of a level.
    double seconds; // Negative when not given.
    const char *screenshot, *frames;
    int width, height;

    const char *filter;
    bool json;
} host_options;

// Returns true if there is a command to run. Otherwise it has printed help or an error, and sets
// the status to exit with. Reorders `arguments`.
bool host_parse_options(int count, char **arguments, host_options *options, int *status);

// Prints "nadir: message" on standard error, and returns `status`.
__attribute__((format(printf, 2, 3))) int host_complain(int status, const char *format, ...);

#endif
