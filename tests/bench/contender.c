// Starts a contender's program, and reads the line that it prints for each case.
#include "contender.h"

#include "script.h"

#include <string.h>

static bool run_cases(const bench_contender *contender, const bench_group *group,
                      const bench_options *options, FILE *output) {
    const char *level = group->cases[0]->level;
    if (level && contender->level_program) {
        return bench_run_level(contender->level_program, level, contender->threads, options->lanes,
                               output);
    }
    char threads[16], lanes[16], ticks[16];
    snprintf(threads, sizeof threads, "%d", contender->threads);
    snprintf(lanes, sizeof lanes, "%d", options->lanes);
    snprintf(ticks, sizeof ticks, "%d", level ? 0 : options->ticks);
    char *arguments[8 + BENCH_MAX_GROUP] = {
        (char *)contender->scene_program, "--threads", threads, "--simd", lanes, "--ticks", ticks};
    for (int i = 0; i < group->count; i++) {
        arguments[7 + i] = (char *)(level ? group->cases[i]->jolt_case : group->cases[i]->name);
    }
    return bench_run_program(arguments, output);
}

// Reads "NAME: TIME ms; QUALITY".
static bool read_result(FILE *output, int round, bench_result *result) {
    static const char after_time[] = " ms; ";
    char line[2 * BENCH_QUALITY_SIZE];
    char *rest = fgets(line, sizeof line, output) ? strchr(line, ':') : NULL;
    if (!rest) {
        return false;
    }
    result->times[round] = strtod(rest + 1, &rest);
    if (strncmp(rest, after_time, strlen(after_time)) != 0) {
        return false;
    }
    rest += strlen(after_time);
    if (!strstr(result->quality, BENCH_MISSED)) {
        snprintf(result->quality, sizeof result->quality, "%.*s", (int)strcspn(rest, "\n"), rest);
    }
    return true;
}

void bench_run_round(bench_contender *contender, const bench_group *group,
                     const bench_options *options) {
    FILE *output = tmpfile();
    double start = bench_milliseconds();
    bool ok =
        output && run_cases(contender, group, options, output) && fseek(output, 0, SEEK_SET) == 0;
    contender->seconds += (bench_milliseconds() - start) / 1000;
    for (int i = 0; ok && i < group->count; i++) {
        ok = read_result(output, contender->rounds, &contender->results[i]);
    }
    contender->rounds += ok;
    contender->failed |= !ok;
    if (output) {
        fclose(output);
    }
}
