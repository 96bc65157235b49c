// Times an empty scenario, alternating with the Lua interpreter on an empty script.
#include "startup.h"

#include "script.h"
#include "timing.h"

#define ROUNDS 101
#define MAX_RATIO 5

bool bench_startup(void) {
    char *commands[2][4] = {{NADIR_PROGRAM, "test", BENCH_FOLDER "/empty.lua"},
                            {"lua5.4", "/dev/null"}};
    double times[2][ROUNDS];
    FILE *output = fopen("/dev/null", "w");
    bool ran = output;
    for (int i = 0; ran && i < 2 * ROUNDS; i++) {
        double start = bench_milliseconds();
        ran = bench_run_program(commands[i % 2], output);
        times[i % 2][i / 2] = bench_milliseconds() - start;
    }
    if (output) {
        fclose(output);
    }
    if (!ran) {
        printf("startup\n  nadir or lua5.4 failed to run\n");
        return false;
    }
    double ours = bench_median(times[0], ROUNDS), lua = bench_median(times[1], ROUNDS);
    printf("startup\n  an empty scenario takes %.2f ms, and lua5.4 %.2f ms\n", ours, lua);
    return bench_at_most("times as long", ours / lua, MAX_RATIO);
}
