// Measures joint gaps and penetration.
#include "errors.h"

#include "nadir_simulation.h"
#include "scene_parts.h"

// Finds where a joint's anchor on one of its bodies is now.
static void find_anchor(const bench_run *run, const bench_joint *joint, int side, double at[3]) {
    const bench_body *start = &run->scene->bodies[joint->bodies[side]];
    const bench_outcome *now = &run->outcomes[joint->bodies[side]];
    bench_vec3 arm = {joint->anchor.x - start->position.x, joint->anchor.y - start->position.y,
                      joint->anchor.z - start->position.z};
    bench_quat inverse = start->rotation;
    inverse.w = -inverse.w;
    arm = bench_rotate(now->rotation, bench_rotate(inverse, arm));
    at[0] = now->position[0] + arm.x;
    at[1] = now->position[1] + arm.y;
    at[2] = now->position[2] + arm.z;
}

bench_errors bench_joint_gaps(bench_run *run) {
    const bench_scene *scene = run->scene;
    double sum = 0, worst = 0;
    int count = 0;
    for (; count < scene->joint_count && scene->joints[count].bodies[1] < run->body_count;
         count++) {
        double a[3], b[3];
        find_anchor(run, &scene->joints[count], 0, a);
        find_anchor(run, &scene->joints[count], 1, b);
        double gap = hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
        sum += gap;
        worst = fmax(worst, gap);
    }
    return (bench_errors){sum / count, worst};
}

static nd_pose pose_of(const bench_outcome *outcome) {
    const double *p = outcome->position;
    bench_quat q = outcome->rotation;
    return (nd_pose){{p[0], p[1], p[2]}, {q.x, q.y, q.z, q.w}};
}

static double deepest_overlap(const bench_run *run, int index) {
    const bench_simulation *ruler = run->ruler;
    nd_filter others = {UINT32_MAX, &ruler->bodies[index], .ignore_count = 1};
    nd_hit hits[BENCH_MAX_HITS];
    uint32_t count;
    bench_require(nd_world_overlap(ruler->world, ruler->shapes[run->scene->bodies[index].shape],
                                   pose_of(&run->outcomes[index]), &others, hits, BENCH_MAX_HITS,
                                   &count, &bench_error));
    double deepest = 0;
    for (uint32_t i = 0; i < count && i < BENCH_MAX_HITS; i++) {
        deepest = fmax(deepest, hits[i].distance);
    }
    return deepest;
}

bench_errors bench_penetrations(bench_run *run) {
    if (!run->ruler) {
        run->ruler = bench_nadir.create(run->scene, 1, 0);
    }
    const bench_simulation *ruler = run->ruler;
    for (int i = 0; i < run->body_count; i++) {
        bench_require(nd_body_set_pose(ruler->world, ruler->bodies[i], pose_of(&run->outcomes[i]),
                                       &bench_error));
    }
    double sum = 0, worst = 0;
    int count = 0;
    for (int i = 0; i < run->body_count; i++) {
        if (run->scene->bodies[i].motion == BENCH_DYNAMIC) {
            double depth = deepest_overlap(run, i);
            sum += depth;
            worst = fmax(worst, depth);
            count++;
        }
    }
    return (bench_errors){sum / count, worst};
}
