// Makes the queries and snapshots, and times them.
#include "calls.h"

#include "scene_parts.h"
#include "timing.h"

#define RAYS 1000000
#define CASTS_PER_SHAPE 20000
#define OVERLAPS_PER_SHAPE 50000
#define QUERY_SPREAD 200 // Times a jitter, this spreads the queries over the middle 80 m.
#define OVERLAP_HEIGHT 1.5f
#define SNAPSHOTS 15
#define TICKS_AFTER_RESTORE 20

static bench_query queries[RAYS];

// Makes rays that point roughly down at the terrain, from 20 m up.
static void make_rays(bench_query *rays, int count) {
    uint64_t state = 2;
    for (int i = 0; i < count; i++) {
        float x = QUERY_SPREAD * bench_jitter(&state), z = QUERY_SPREAD * bench_jitter(&state);
        float slope_x = 1.5f * bench_jitter(&state), slope_z = 1.5f * bench_jitter(&state);
        float length = sqrtf(1 + slope_x * slope_x + slope_z * slope_z);
        rays[i] = (bench_query){BENCH_RAY,
                                {x, 20, z},
                                {slope_x / length, -1 / length, slope_z / length},
                                BENCH_UNTURNED};
    }
}

// Puts each shape of the mix, turned at random, at the start of the same rays. Returns the number
// of queries.
static int make_shape_queries(int per_shape) {
    uint64_t state = 3;
    bench_query *query = queries;
    for (int shape = 0; shape < BENCH_MIX; shape++) {
        make_rays(query, per_shape);
        for (int i = 0; i < per_shape; i++, query++) {
            query->shape = shape;
            query->rotation = bench_random_rotation(&state);
        }
    }
    return BENCH_MIX * per_shape;
}

static double time_casts(bench_run *run, int count) {
    int misses = 0;
    double cosine_sum = 0, start = bench_run_clock(run);
    for (const bench_query *query = queries; query < queries + count; query++) {
        bench_vec3 normal, direction = query->direction;
        if (run->engine->cast(run->simulation, query, &normal)) {
            cosine_sum -= normal.x * direction.x + normal.y * direction.y + normal.z * direction.z;
        } else {
            misses++;
        }
    }
    double total = bench_run_clock(run) - start;
    bench_note(run, misses == 0, "%d hit nothing", misses);
    bench_note(run, true, "mean cosine to the normal %.3f", cosine_sum / count);
    return total;
}

double bench_time_rays(bench_run *run) {
    make_rays(queries, RAYS);
    return time_casts(run, RAYS);
}

double bench_time_casts(bench_run *run) {
    return time_casts(run, make_shape_queries(CASTS_PER_SHAPE));
}

static double time_overlaps(bench_run *run, bool find_depths) {
    int count = make_shape_queries(OVERLAPS_PER_SHAPE), found = 0;
    uint64_t state = 4;
    for (int i = 0; i < count; i++) {
        bench_vec3 *at = &queries[i].origin;
        at->y = (float)bench_terrain_height(at->x, at->z) + OVERLAP_HEIGHT * bench_random(&state);
    }
    double start = bench_run_clock(run);
    for (int i = 0; i < count; i++) {
        found += run->engine->overlap(run->simulation, &queries[i], find_depths);
    }
    double total = bench_run_clock(run) - start;
    bench_note(run, found > 0, "%d bodies found", found);
    return total;
}

double bench_time_overlaps(bench_run *run) {
    return time_overlaps(run, true);
}

double bench_time_overlap_counts(bench_run *run) {
    return time_overlaps(run, false);
}

// Notes how many bodies differ when the same ticks are taken again after a restore.
static void judge_restore(bench_run *run) {
    static bench_outcome expected[BENCH_MAX_BODIES];
    run->engine->save(run->simulation);
    bench_run_ticks(run, TICKS_AFTER_RESTORE);
    run->engine->read(run->simulation, expected);
    run->engine->restore(run->simulation);
    bench_run_ticks(run, TICKS_AFTER_RESTORE);
    bench_read(run);
    int different = 0;
    for (int i = 0; i < run->body_count; i++) {
        const double *a = run->outcomes[i].position, *b = expected[i].position;
        different += a[0] != b[0] || a[1] != b[1] || a[2] != b[2] ||
                     run->outcomes[i].speed != expected[i].speed;
    }
    bench_note(run, different == 0, "%d bodies differ %d ticks after a restore", different,
               TICKS_AFTER_RESTORE);
}

double bench_time_snapshots(bench_run *run) {
    double times[SNAPSHOTS];
    for (int i = 0; i < SNAPSHOTS; i++) {
        bench_run_ticks(run, 1);
        double start = bench_run_clock(run);
        run->engine->save(run->simulation);
        run->engine->restore(run->simulation);
        times[i] = bench_run_clock(run) - start;
    }
    judge_restore(run);
    return bench_median(times, SNAPSHOTS);
}
