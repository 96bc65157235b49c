// The joint benchmarks: a hanging net of balls, and a rain of ragdolls. The kinds of scene follow
// Box3D's benchmark.
#ifndef BENCH_JOINTS_H
#define BENCH_JOINTS_H

#include "joint_engine.h"

typedef struct bench_joint_scene bench_joint_scene;
extern const bench_joint_scene bench_joint_grid, bench_ragdolls;

// What one run of a scene gave. A gap is the distance between a joint's two anchors, in metres.
typedef struct bench_joint_result {
    double milliseconds; // For each tick.
    double mean_gap;     // At the last tick.
    double worst_gap;    // In the whole run.
    int lost;            // Number of parts that fell through the ground.
} bench_joint_result;

bench_joint_result bench_run_joints(const bench_joint_scene *scene,
                                    const bench_joint_engine *engine, int threads, int lanes);

// Runs a scene in Nadir and in `peer`, if that is not NULL, and prints the results. With `threads`
// of 0, it runs on 1 and on 2. Returns whether Nadir met its targets.
bool bench_joints(const bench_joint_scene *scene, int rounds, int threads, int lanes,
                  const bench_joint_engine *peer);

#endif
