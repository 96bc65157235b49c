// The table of cases.
#include "cases.h"

#include <string.h>

const bench_case bench_cases[BENCH_CASES] = {
    {"pyramid", bench_build_pyramid, BENCH_TICKS, bench_judge_pyramid, .target = 1},
    {"large_pyramid", bench_build_large_pyramid, 150, bench_judge_large_pyramid, .target = 1},
    {"pile", bench_build_pile, BENCH_TICKS, bench_judge_pile, .target = 1},
    {"snapshot", bench_build_pile, BENCH_TICKS, .calls = bench_time_snapshots, .target = 1},
    {"cylinders", bench_build_cylinders, 300, bench_judge_cylinders, .target = 7},
    {"convex_pile", bench_build_convex_pile, 300, bench_judge_convex_pile, .target = 3},
    {"washer", bench_build_washer, 300, bench_judge_washer, .target = 2},
    {"trees", bench_build_trees, 400, bench_judge_trees, bench_penetrations, .target = 8},
    {"terrain", bench_build_terrain, BENCH_TICKS, bench_judge_lost, .target = 1},
    {"rays", bench_build_terrain, BENCH_TICKS, .calls = bench_time_rays, .target = 1.3,
     .jolt_target = 2},
    {"casts", bench_build_terrain, BENCH_TICKS, .calls = bench_time_casts, .target = 1.8},
    {"overlaps", bench_build_terrain, BENCH_TICKS, .calls = bench_time_overlaps, .target = 2},
    {"overlap_counts", bench_build_terrain, BENCH_TICKS, .calls = bench_time_overlap_counts,
     .target = 2},
    {"joint_grid", bench_build_joint_grid, 100, bench_judge_joint_grid, bench_joint_gaps,
     .target = 10, .two_thread_target = 1.6},
    {"ragdolls", bench_build_ragdolls, 300, bench_judge_ragdolls, bench_joint_gaps, .target = 5,
     .two_thread_target = 1.6},
    {"kinematic", bench_build_kinematic_walkers, BENCH_TICKS, bench_judge_walkers, .target = 1},
    {"dynamic", bench_build_rigid_walkers, BENCH_TICKS, bench_judge_walkers, .target = 1},
    {"cars", bench_build_cars, BENCH_TICKS, bench_judge_cars, .jolt_target = 2},
    {"ray_cars", bench_build_ray_cars, BENCH_TICKS, bench_judge_cars, .is_jolt_only = true},
    {"lua_cars", .level = "cars.lua", .jolt_case = "cars", .jolt_target = 1},
    {"hover", .level = "hover.lua", .jolt_case = "kinematic", .target = 2},
    {"gym", .level = "gym.lua", .is_serial = true, .target = 2},
};

const bench_case *bench_find_case(const char *name) {
    for (int i = 0; i < BENCH_CASES; i++) {
        if (strcmp(name, bench_cases[i].name) == 0) {
            return &bench_cases[i];
        }
    }
    return NULL;
}
