// Parsing the command line, and its help text.
#include "options.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_LEVEL "crates"
#define LEAST_SIDE 16 // Of a picture, in pixels.
#define MOST_SIDE 8192

static const char help[] =
    "Usage: nadir run [LEVEL] [options]    play a level: a path, or a shipped level's name\n"
    "       nadir test PATH... [options]   run the scenarios in files and folders\n"
    "       nadir gym [SHEET] [options]    measure the three character models against a sheet\n"
    "       nadir                          pick a shipped level in a window\n"
    "\n"
    "For run:\n"
    "  --headless         no window; as fast as possible, for 10 s unless --seconds says\n"
    "  --seconds S        stop after S simulated seconds\n"
    "  --watch            headless: run in real time and reload on save, as a window does\n"
    "  --screenshot F.png run headless, then write a picture; needs no display\n"
    "  --frames FOLDER    run headless, and write a picture after each tick\n"
    "  --size WxH         of the window or the pictures (default: 1280x720)\n"
    "  --hash             print the world's hash as the last line\n"
    "For test and gym:\n"
    "  --filter TEXT      only the scenarios or trials whose names contain TEXT\n"
    "For gym:\n"
    "  --json             print the results as JSON\n"
    "For all:\n"
    "  --threads N        threads for the physics (default: one per processor, up to 8)\n"
    "  --simd WIDTH       solver lanes: auto, 4, 8 or 16 (default: auto)\n"
    "  --rate HZ          ticks per second (default: 60)\n"
    "  --seed N           the seed of math.random (default: 0)\n"
    "  --time-limit S     the longest that one call into a level may take (default: 5; 0: none)\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 success, 1 a script or check failed, 2 wrong usage.\n";

typedef enum flag {
    HEADLESS,
    WATCH,
    HASH,
    SECONDS,
    SCREENSHOT,
    FRAMES,
    SIZE,
    FILTER,
    JSON,
    THREADS,
    SIMD,
    RATE,
    SEED,
    TIME_LIMIT,
    FLAG_COUNT
} flag;

static const struct {
    const char *name;
    int commands;
    bool takes_value;
} flags[FLAG_COUNT] = {
    [HEADLESS] = {"--headless", COMMAND_RUN, false},
    [WATCH] = {"--watch", COMMAND_RUN, false},
    [HASH] = {"--hash", COMMAND_RUN, false},
    [SECONDS] = {"--seconds", COMMAND_RUN, true},
    [SCREENSHOT] = {"--screenshot", COMMAND_RUN, true},
    [FRAMES] = {"--frames", COMMAND_RUN, true},
    [SIZE] = {"--size", COMMAND_RUN, true},
    [FILTER] = {"--filter", COMMAND_TEST | COMMAND_GYM, true},
    [JSON] = {"--json", COMMAND_GYM, false},
    [THREADS] = {"--threads", ANY_COMMAND, true},
    [SIMD] = {"--simd", ANY_COMMAND, true},
    [RATE] = {"--rate", ANY_COMMAND, true},
    [SEED] = {"--seed", ANY_COMMAND, true},
    [TIME_LIMIT] = {"--time-limit", ANY_COMMAND, true},
};

int host_complain(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("nadir: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}

static bool read_number(flag which, const char *text, double low, double high, double *number) {
    char *end;
    *number = strtod(text, &end);
    if (end != text && *end == '\0' && *number >= low && *number <= high) {
        return true;
    }
    return host_complain(false, "%s must be a number from %g to %g, got '%s'", flags[which].name,
                         low, high, text);
}

static bool read_integer(const char *text, long long *integer) {
    char *end;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0;
}

static bool read_lanes(const char *text, int *lanes) {
    long long width = 0;
    if (strcmp(text, "auto") != 0 &&
        !(read_integer(text, &width) && (width == 4 || width == 8 || width == 16))) {
        return host_complain(false, "--simd must be auto, 4, 8 or 16, got '%s'", text);
    }
    *lanes = (int)width;
    return width <= nd_widest_lanes() ||
           host_complain(false, "--simd %lld is not supported: this processor has at most %d lanes",
                         width, nd_widest_lanes());
}

static bool read_size(const char *text, host_options *options) {
    char *end;
    long long width = strtoll(text, &end, 10), height;
    if (*end != 'x' || !read_integer(end + 1, &height) || width < LEAST_SIDE || width > MOST_SIDE ||
        height < LEAST_SIDE || height > MOST_SIDE) {
        return host_complain(false, "--size must be like 1920x1080, each from %d to %d, got '%s'",
                             LEAST_SIDE, MOST_SIDE, text);
    }
    options->width = (int)width;
    options->height = (int)height;
    return true;
}

static bool apply(flag which, const char *value, host_options *options) {
    long long threads;
    switch (which) {
    case HEADLESS:
        return options->headless = true;
    case WATCH:
        return options->watch = true;
    case HASH:
        return options->hash = true;
    case JSON:
        return options->json = true;
    case SECONDS:
        return read_number(which, value, 0, 3e7, &options->seconds);
    case SCREENSHOT:
        options->screenshot = value;
        return options->headless = true;
    case FRAMES:
        options->frames = value;
        return options->headless = true;
    case SIZE:
        return read_size(value, options);
    case FILTER:
        options->filter = value;
        return true;
    case THREADS:
        if (!read_integer(value, &threads) || threads < 1 || threads > ND_MAX_THREADS) {
            return host_complain(false, "--threads must be a whole number from 1 to %d, got '%s'",
                                 ND_MAX_THREADS, value);
        }
        options->world.threads = (int)threads;
        return true;
    case SIMD:
        return read_lanes(value, &options->world.lanes);
    case RATE:
        return read_number(which, value, ND_MIN_RATE, ND_MAX_RATE, &options->world.rate);
    case SEED:
        return read_integer(value, &options->seed) ||
               host_complain(false, "--seed must be a whole number, got '%s'", value);
    default:
        return read_number(which, value, 0, 3e7, &options->time_limit);
    }
}

// Takes "--name", "--name value" or "--name=value" from the front of the list.
static bool read_flag(char ***next, host_options *options, unsigned *seen) {
    const char *word = *(*next)++;
    size_t length = strcspn(word, "=");
    flag which = 0;
    while (which < FLAG_COUNT &&
           !(strncmp(word, flags[which].name, length) == 0 && flags[which].name[length] == '\0')) {
        which++;
    }
    if (which == FLAG_COUNT) {
        return host_complain(false, "unknown option '%s' (see nadir --help)", word);
    }
    const char *value = word[length] == '=' ? word + length + 1 : NULL;
    if (!value && flags[which].takes_value && **next && strncmp(**next, "--", 2) != 0) {
        value = *(*next)++;
    }
    if ((value != NULL) != flags[which].takes_value) {
        return host_complain(false, "%s %s", flags[which].name,
                             value ? "takes no value" : "needs a value");
    }
    *seen |= 1u << which;
    return apply(which, value ? value : "", options);
}

// The first of `options->paths` is still the command.
static bool settle_command(host_options *options, unsigned seen) {
    static char *default_level[] = {DEFAULT_LEVEL};
    options->picker = options->path_count == 0 && !options->headless;
    const char *name = options->path_count > 0 ? options->paths[0] : "run";
    options->command = strcmp(name, "run") == 0    ? COMMAND_RUN
                       : strcmp(name, "test") == 0 ? COMMAND_TEST
                       : strcmp(name, "gym") == 0  ? COMMAND_GYM
                                                   : 0;
    if (!options->command) {
        return host_complain(
            false, "unknown command '%s': the commands are run, test and gym (see nadir --help)",
            name);
    }
    options->paths++;
    options->path_count--;
    for (flag which = 0; which < FLAG_COUNT; which++) {
        if (seen >> which & 1 && !(flags[which].commands & (int)options->command)) {
            return host_complain(false, "%s is not an option of 'nadir %s' (see nadir --help)",
                                 flags[which].name, name);
        }
    }
    if (options->command == COMMAND_TEST) {
        return options->path_count > 0 ||
               host_complain(false, "'nadir test' needs a scenario file or a folder of them");
    }
    if (options->command == COMMAND_GYM) {
        return options->path_count <= 1 ||
               host_complain(false, "'nadir gym' takes one sheet, got '%s' as well",
                             options->paths[1]);
    }
    if (options->frames && options->watch) {
        return host_complain(false, "--frames cannot keep up with real time: leave out --watch");
    }
    if (options->path_count < 1) {
        options->paths = default_level;
        options->path_count = 1;
    }
    return options->path_count == 1 ||
           host_complain(false, "'nadir run' takes one level, got '%s' as well", options->paths[1]);
}

bool host_parse_options(int count, char **arguments, host_options *options, int *status) {
    *options = (host_options){.paths = arguments + 1,
                              .world = nd_world_defaults(),
                              .time_limit = 5,
                              .seconds = -1,
                              .width = 1280,
                              .height = 720};
    *status = EXIT_USAGE;
    unsigned seen = 0;
    bool only_paths = false;
    for (char **next = arguments + 1; next < arguments + count && *next;) {
        bool wants_help = strcmp(*next, "--help") == 0 || strcmp(*next, "-h") == 0;
        if (only_paths || **next != '-') {
            options->paths[options->path_count++] = *next++;
        } else if (wants_help || strcmp(*next, "--version") == 0) {
            fputs(wants_help ? help : "nadir " NADIR_VERSION "\n", stdout);
            *status = EXIT_OK;
            return false;
        } else if (strcmp(*next, "--") == 0) {
            only_paths = true;
            next++;
        } else if (!read_flag(&next, options, &seen)) {
            return false;
        }
    }
    return settle_command(options, seen);
}
