// The quality that each scene must reach.
#ifndef BENCH_JUDGES_H
#define BENCH_JUDGES_H

#include "run.h"

// A judge notes the quality of a run that has taken its last tick, and whose outcomes are read.
typedef void bench_judge(bench_run *run);

bench_judge bench_judge_lost, bench_judge_pyramid, bench_judge_large_pyramid, bench_judge_pile,
    bench_judge_cylinders, bench_judge_convex_pile, bench_judge_washer, bench_judge_trees,
    bench_judge_joint_grid, bench_judge_ragdolls, bench_judge_walkers, bench_judge_cars;

#endif
