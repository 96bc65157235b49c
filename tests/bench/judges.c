// Judges the quality of each scene's run. The limits on penetration, joint gaps and the speed of
// `large_pyramid` are the figures that Box3D reaches, in millimetres.
#include "judges.h"

#include "errors.h"

#include <math.h>

#define REST_SPEED 0.5 // In mm/s. A mean speed under this counts as rest.

static void note_millimetres(bench_run *run, const char *what, double metres, double limit) {
    bench_note(run, 1000 * metres <= limit, "%s %.2f mm", what, 1000 * metres);
}

static double mean_speed(const bench_run *run) {
    double sum = 0;
    for (int i = 0; i < run->body_count; i++) {
        sum += run->outcomes[i].speed;
    }
    return sum / run->body_count;
}

static void note_speed(bench_run *run, const char *what, double limit) {
    double speed = 1000 * mean_speed(run);
    bench_note(run, speed <= limit, "%s %.2f mm/s", what, speed);
}

static int count_grounded(const bench_run *run) {
    int grounded = 0;
    for (int i = 0; i < run->body_count; i++) {
        grounded += run->outcomes[i].grounded;
    }
    return grounded;
}

void bench_judge_lost(bench_run *run) {
    int lost = 0;
    for (int i = 0; i < run->body_count; i++) {
        const double *at = run->outcomes[i].position;
        lost += run->scene->is_lost(at[0], at[1], at[2]);
    }
    bench_note(run, lost == 0, "%d lost", lost);
}

void bench_judge_pyramid(bench_run *run) {
    bench_vec3 start = run->scene->bodies[run->body_count - 1].position;
    const double *end = run->outcomes[run->body_count - 1].position;
    bench_judge_lost(run);
    note_millimetres(run, "top cube moved",
                     hypot(hypot(end[0] - start.x, end[2] - start.z), end[1] - start.y), 10);
}

// The wall stands on, untimed, until 10 s have passed.
void bench_judge_large_pyramid(bench_run *run) {
    note_speed(run, "mean speed", 22);
    if (!run->is_cut_short) {
        bench_run_ticks(run, 10 * BENCH_RATE - run->tick);
        bench_read(run);
        note_speed(run, "after 10 s", REST_SPEED);
    }
    bench_judge_lost(run);
}

void bench_judge_pile(bench_run *run) {
    double height = 0;
    for (int i = 0; i < run->body_count; i++) {
        height += run->outcomes[i].position[1] / run->body_count;
    }
    bench_judge_lost(run);
    note_speed(run, "mean speed", 2);
    bench_note(run, height > 3.3, "mean height %.2f m", height);
}

static void judge_penetration(bench_run *run, double limit) {
    bench_judge_lost(run);
    note_millimetres(run, "mean penetration", bench_penetrations(run).mean, limit);
}

void bench_judge_cylinders(bench_run *run) {
    judge_penetration(run, 8.6);
    note_speed(run, "mean speed", REST_SPEED);
}

void bench_judge_convex_pile(bench_run *run) {
    judge_penetration(run, 6.8);
}

void bench_judge_washer(bench_run *run) {
    judge_penetration(run, 7.0);
}

void bench_judge_trees(bench_run *run) {
    bench_judge_lost(run);
    note_millimetres(run, "worst penetration", run->worst, 6);
}

static void judge_joints(bench_run *run, double mean_limit, double worst_limit) {
    bench_judge_lost(run);
    note_millimetres(run, "mean gap", bench_joint_gaps(run).mean, mean_limit);
    note_millimetres(run, "worst gap", run->worst, worst_limit);
}

void bench_judge_joint_grid(bench_run *run) {
    judge_joints(run, 1.14, INFINITY);
}

void bench_judge_ragdolls(bench_run *run) {
    judge_joints(run, 0.38, 252);
}

void bench_judge_walkers(bench_run *run) {
    int grounded = count_grounded(run);
    double speed = mean_speed(run);
    bench_note(run, grounded == run->body_count, "%d grounded", grounded);
    bench_note(run, speed > 0.9 * BENCH_WALKER_SPEED, "mean speed %.2f m/s", speed);
}

void bench_judge_cars(bench_run *run) {
    int grounded = count_grounded(run);
    double speed = mean_speed(run);
    bench_note(run, grounded >= 0.99 * run->body_count, "%d on their wheels", grounded);
    bench_note(run, speed > 3, "mean speed %.1f m/s", speed);
}
