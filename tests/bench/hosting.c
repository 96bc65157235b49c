// Measures libnadir-play: a rollback in `race`, and what hosting costs over `nadir run --headless`.
// This is a program of its own, since nadir-bench links the simulation directly.
#include "script.h"
#include "timing.h"

#include <nadir/play.h>
#include <string.h>

#define ROLLBACK_TICKS 8
#define ROLLBACKS 1801 // One after each tick of half a minute's racing.
#define MAX_ROLLBACK_MS (1000.0 / 60 / 4)

#define HOSTED_TICKS 3600
#define HOSTED_SECONDS "60"
#define ROUNDS 15
#define MAX_OVERHEAD_PERCENT 5

static bool drive_both_players(nd_play *play) {
    double steer = (double)(nd_play_describe(play)->tick / 20 % 5) / 10 - 0.2;
    bool ok = true;
    for (int player = 1; player <= 2; player++) {
        ok = ok && nd_play_set_action(play, player, "throttle", 1) &&
             nd_play_set_action(play, player, "steer", steer);
    }
    return ok;
}

static bool measure_rollback(nd_play *play) {
    static double times[ROLLBACKS];
    nd_value players = {.type = ND_VALUE_INTEGER, .integer = 2};
    bool ok = nd_play_set_tunable(play, "players", &players) && nd_play_open(play, "race");
    for (int i = 0; ok && i < ROLLBACKS; i++) {
        double start = bench_milliseconds();
        uint64_t checkpoint = nd_play_checkpoint(play);
        for (int tick = 0; ok && tick < ROLLBACK_TICKS; tick++) {
            ok = drive_both_players(play) && nd_play_step(play, 1);
        }
        ok = ok && nd_play_restore(play, checkpoint) && nd_play_drop_checkpoint(play, checkpoint);
        times[i] = bench_milliseconds() - start;
        ok = ok && drive_both_players(play) && nd_play_step(play, 1);
    }
    if (!ok) {
        printf("  %s\n", nd_play_error(play));
        return false;
    }
    double median = bench_median(times, ROLLBACKS);
    printf("  99%% of rollbacks take under %.2f ms\n", times[ROLLBACKS * 99 / 100]);
    return bench_at_most("ms for a checkpoint, 8 ticks and a restore", median, MAX_ROLLBACK_MS);
}

// What a game does in each tick. The actions stay at 0, so that the race is the one that `nadir
// run` has. As there, the camera does not run.
static bool host_race(nd_play *play) {
    bool ok = nd_play_open(play, "race");
    for (int tick = 0; ok && tick < HOSTED_TICKS; tick++) {
        ok = nd_play_set_action(play, 1, "throttle", 0) &&
             nd_play_set_action(play, 1, "steer", 0) && nd_play_step(play, 1) &&
             nd_play_read_frame(play, 0, 1);
    }
    return ok;
}

static bool measure_overhead(char *own_path) {
    char *commands[2][8] = {
        {own_path, "--host"},
        {NADIR_PROGRAM, "run", "race", "--headless", "--seconds", HOSTED_SECONDS, "--threads=1"}};
    double times[2][ROUNDS];
    for (int i = 0; i < 2 * ROUNDS; i++) {
        double start = bench_milliseconds();
        if (!bench_run_program(commands[i % 2], NULL)) {
            printf("  %s failed\n", commands[i % 2][0]);
            return false;
        }
        times[i % 2][i / 2] = bench_milliseconds() - start;
    }
    double ratios[ROUNDS]; // Of runs that were next to each other, and so had the same machine.
    for (int i = 0; i < ROUNDS; i++) {
        ratios[i] = times[0][i] / times[1][i];
    }
    double hosted = bench_median(times[0], ROUNDS), alone = bench_median(times[1], ROUNDS);
    printf("  a minute of race takes %.0f ms in a host, and %.0f ms in nadir run\n", hosted, alone);
    return bench_at_most("% more in the host", 100 * (bench_median(ratios, ROUNDS) - 1),
                         MAX_OVERHEAD_PERCENT);
}

int main(int argc, char **argv) {
    nd_play_def def = {.size = sizeof def, .threads = 1, .report_events = true};
    nd_play *play = nd_play_create(&def, NULL);
    bool met = false;
    if (play && argc > 1 && strcmp(argv[1], "--host") == 0) {
        met = host_race(play);
    } else if (play) {
        printf("hosting\n");
        met = measure_rollback(play);
        met &= measure_overhead(argv[0]);
    }
    nd_play_destroy(play);
    return met ? 0 : 1;
}
