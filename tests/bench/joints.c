// Builds the joint scenes through an engine's interface, times them, and measures their gaps.
#include "joints.h"

#include "scene.h"
#include "timing.h"

#include <math.h>

#define GRID_SIDE 40
#define TILES 5
#define TILE_SIZE 15.0f
#define DOLL_PARTS 11
#define DEGREE ((float)M_PI / 180)
#define TWO_THREAD_TARGET 1.6

// A scene as it is being run.
typedef struct joint_run {
    const bench_joint_engine *engine;
    void *simulation;
    int part_count, joint_count;
    bench_part parts[BENCH_MAX_PARTS];
    bench_joint joints[BENCH_MAX_JOINTS];
    double poses[BENCH_MAX_PARTS][7];
} joint_run;

struct bench_joint_scene {
    const char *name;
    int ticks;
    void (*build)(joint_run *run, int tick); // Adds what appears before a tick.
    double floor;                            // A part under this height is lost.
    double max_mean_gap, max_worst_gap;      // Box3D's, in metres.
};

static void add_part(joint_run *run, bench_part part) {
    run->parts[run->part_count++] = part;
    run->engine->add_part(run->simulation, &part);
}

static void add_joint(joint_run *run, bench_joint joint) {
    run->joints[run->joint_count++] = joint;
    run->engine->add_joint(run->simulation, &joint);
}

static void build_grid(joint_run *run, int tick) {
    const float radius = 0.4f,
                mass = BENCH_DENSITY * 4 / 3 * (float)M_PI * radius * radius * radius;
    for (int i = 0; tick == 0 && i < GRID_SIDE * GRID_SIDE; i++) {
        int column = i / GRID_SIDE, row = i % GRID_SIDE;
        float x = (float)column, y = (float)-row;
        add_part(run, (bench_part){{x, y, 0}, radius, 2 * radius, .mass = row > 0 ? mass : 0});
        if (row > 0) {
            add_joint(run, (bench_joint){{i - 1, i}, {x, y + 0.5f, 0}, .axis = {0, 1, 0}});
        }
        if (row > 0 && column > 0) {
            add_joint(run, (bench_joint){{i - GRID_SIDE, i}, {x - 0.5f, y, 0}, .axis = {0, 1, 0}});
        }
    }
}

// Adds a quad's two triangles. Its corners are given as two rows of two.
static void add_quad(bench_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[6] = {a, c, b, b, c, d};
    for (int k = 0; k < 6; k++) {
        mesh->triangles[mesh->triangle_count + k / 3][k % 3] = corners[k];
    }
    mesh->triangle_count += 2;
}

static void add_vertex(bench_mesh *mesh, float x, float y, float z) {
    float *vertex = mesh->vertices[mesh->vertex_count++];
    vertex[0] = x;
    vertex[1] = y;
    vertex[2] = z;
}

static void add_tiles(joint_run *run) {
    static bench_mesh flat, torus;
    flat = torus = (bench_mesh){0};
    for (uint32_t i = 0; i < 9 * 9; i++) {
        uint32_t column = i % 9, row = i / 9;
        add_vertex(&flat, ((float)column - 4) * TILE_SIZE / 8, 0, ((float)row - 4) * TILE_SIZE / 8);
        if (column < 8 && row < 8) {
            add_quad(&flat, i, i + 1, i + 9, i + 10);
        }
    }
    for (uint32_t i = 0; i < 16 * 16; i++) {
        uint32_t ring = i / 16, side = i % 16, next_ring = (ring + 1) % 16,
                 next_side = (side + 1) % 16;
        float around = (float)ring * 22.5f * DEGREE, tube = (float)side * 22.5f * DEGREE,
              reach = 3.75f + cosf(tube);
        add_vertex(&torus, reach * cosf(around), reach * sinf(around), sinf(tube));
        add_quad(&torus, i, 16 * ring + next_side, 16 * next_ring + side,
                 16 * next_ring + next_side);
    }
    for (int i = 0; i < TILES * TILES; i++) {
        int column = i % TILES - TILES / 2, row = i / TILES - TILES / 2;
        const float center[3] = {(float)column * TILE_SIZE, 0, (float)row * TILE_SIZE};
        run->engine->add_mesh(run->simulation, &flat, center);
        run->engine->add_mesh(run->simulation, &torus, center);
    }
}

// A doll is 1.8 m tall and 71 kg, and stands with its arms out and its feet at the origin.
static void add_doll(joint_run *run, float x, float y, float z) {
    static const bench_part parts[DOLL_PARTS] = {
        {{0, 1.02f, 0}, 0.13f, 0.30f, 12, .lying = false},
        {{0, 1.34f, 0}, 0.14f, 0.44f, 23, .lying = false},
        {{0, 1.68f, 0}, 0.10f, 0.24f, 5, .lying = false},
        {{-0.1f, 0.68f, 0}, 0.07f, 0.45f, 8, .lying = false},
        {{-0.1f, 0.225f, 0}, 0.055f, 0.45f, 4, .lying = false},
        {{0.1f, 0.68f, 0}, 0.07f, 0.45f, 8, .lying = false},
        {{0.1f, 0.225f, 0}, 0.055f, 0.45f, 4, .lying = false},
        {{-0.33f, 1.45f, 0}, 0.05f, 0.30f, 2, .lying = true},
        {{-0.64f, 1.45f, 0}, 0.045f, 0.32f, 1.5f, .lying = true},
        {{0.33f, 1.45f, 0}, 0.05f, 0.30f, 2, .lying = true},
        {{0.64f, 1.45f, 0}, 0.045f, 0.32f, 1.5f, .lying = true}};
    static const bench_joint joints[DOLL_PARTS - 1] = {
        {{0, 1}, {0, 1.14f, 0}, {0, 1, 0}, .high = 30 * DEGREE},
        {{1, 2}, {0, 1.56f, 0}, {0, 1, 0}, .high = 40 * DEGREE},
        {{0, 3}, {-0.1f, 0.9f, 0}, {0, -1, 0}, .high = 60 * DEGREE},
        {{0, 5}, {0.1f, 0.9f, 0}, {0, -1, 0}, .high = 60 * DEGREE},
        {{1, 7}, {-0.18f, 1.45f, 0}, {-1, 0, 0}, .high = 80 * DEGREE},
        {{1, 9}, {0.18f, 1.45f, 0}, {1, 0, 0}, .high = 80 * DEGREE},
        {{3, 4}, {-0.1f, 0.45f, 0}, {-1, 0, 0}, true, -5 * DEGREE, 140 * DEGREE, 5},
        {{5, 6}, {0.1f, 0.45f, 0}, {-1, 0, 0}, true, -5 * DEGREE, 140 * DEGREE, 5},
        {{7, 8}, {-0.48f, 1.45f, 0}, {0, -1, 0}, true, -5 * DEGREE, 140 * DEGREE, 5},
        {{9, 10}, {0.48f, 1.45f, 0}, {0, 1, 0}, true, -5 * DEGREE, 140 * DEGREE, 5}};
    const float origin[3] = {x, y, z};
    int first = run->part_count;
    for (int i = 0; i < DOLL_PARTS; i++) {
        bench_part part = parts[i];
        part.collides = true;
        for (int k = 0; k < 3; k++) {
            part.position[k] += origin[k];
        }
        add_part(run, part);
    }
    for (int i = 0; i < DOLL_PARTS - 1; i++) {
        bench_joint joint = joints[i];
        joint.parts[0] += first;
        joint.parts[1] += first;
        for (int k = 0; k < 3; k++) {
            joint.anchor[k] += origin[k];
        }
        add_joint(run, joint);
    }
}

// Three dolls drop on each tile, and a row of tiles gets its dolls every 10 ticks.
static void build_ragdolls(joint_run *run, int tick) {
    if (tick == 0) {
        add_tiles(run);
    }
    uint64_t state = (uint64_t)tick + 1;
    for (int i = 0; tick % 10 == 0 && tick / 10 < TILES && i < 3 * TILES; i++) {
        int column = i / 3 - TILES / 2, row = tick / 10 - TILES / 2;
        float x = (float)column * TILE_SIZE + bench_jitter(&state);
        add_doll(run, x, 20,
                 (float)row * TILE_SIZE + 0.75f * (float)(i % 3 - 1) + bench_jitter(&state));
    }
}

const bench_joint_scene bench_joint_grid = {"joint_grid", 100,     build_grid,
                                            -GRID_SIDE,   1.14e-3, INFINITY};
const bench_joint_scene bench_ragdolls = {"ragdolls", 300, build_ragdolls, -0.5, 0.38e-3, 0.252};

// Finds where a joint's anchor on one of its parts is now.
static void find_anchor(const joint_run *run, const bench_joint *joint, int side, double at[3]) {
    const bench_part *part = &run->parts[joint->parts[side]];
    const double *pose = run->poses[joint->parts[side]], *q = pose + 3;
    double x = joint->anchor[0] - part->position[0], y = joint->anchor[1] - part->position[1];
    double arm[3] = {part->lying ? y : x, part->lying ? -x : y,
                     joint->anchor[2] - part->position[2]},
           twice[3];
    for (int k = 0; k < 3; k++) {
        twice[k] = 2 * (q[(k + 1) % 3] * arm[(k + 2) % 3] - q[(k + 2) % 3] * arm[(k + 1) % 3]);
    }
    for (int k = 0; k < 3; k++) {
        at[k] = pose[k] + arm[k] + q[3] * twice[k] + q[(k + 1) % 3] * twice[(k + 2) % 3] -
                q[(k + 2) % 3] * twice[(k + 1) % 3];
    }
}

static void measure(joint_run *run, double floor, bench_joint_result *result) {
    result->mean_gap = result->lost = 0;
    for (int i = 0; i < run->part_count; i++) {
        run->engine->read(run->simulation, i, run->poses[i]);
        // A part that has rolled off the edge of the tiles is not lost.
        bool over_ground =
            fmax(fabs(run->poses[i][0]), fabs(run->poses[i][2])) < TILES * TILE_SIZE / 2 - 2;
        result->lost += !(run->poses[i][1] > floor) && over_ground;
    }
    for (int i = 0; i < run->joint_count; i++) {
        double a[3], b[3];
        find_anchor(run, &run->joints[i], 0, a);
        find_anchor(run, &run->joints[i], 1, b);
        double gap = hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
        result->mean_gap += gap / run->joint_count;
        result->worst_gap = fmax(result->worst_gap, gap);
    }
}

bench_joint_result bench_run_joints(const bench_joint_scene *scene,
                                    const bench_joint_engine *engine, int threads, int lanes) {
    static joint_run run;
    run.engine = engine;
    run.simulation = engine->create(threads, lanes);
    run.part_count = run.joint_count = 0;
    bench_joint_result result = {0};
    for (int tick = 0; tick < scene->ticks; tick++) {
        scene->build(&run, tick);
        double start = bench_milliseconds();
        engine->step(run.simulation);
        result.milliseconds += (bench_milliseconds() - start) / scene->ticks;
        measure(&run, scene->floor, &result);
    }
    engine->destroy(run.simulation);
    return result;
}

bool bench_joints(const bench_joint_scene *scene, int rounds, int threads, int lanes,
                  const bench_joint_engine *peer) {
    const bench_joint_engine *engines[2] = {&bench_nadir_joints, peer};
    int engine_count = peer ? 2 : 1, count = engine_count * (threads ? 1 : 2);
    double times[4][BENCH_MAX_ROUNDS], medians[4] = {0};
    bench_joint_result results[4] = {0};
    for (int i = 0; i < rounds * count; i++) {
        int which = i % count;
        results[which] = bench_run_joints(scene, engines[which % engine_count],
                                          threads ? threads : 1 + which / engine_count, lanes);
        times[which][i / count] = results[which].milliseconds;
    }
    printf("%s, %d ticks\n", scene->name, scene->ticks);
    for (int i = 0; i < count; i++) {
        medians[i] = bench_median(times[i], rounds);
        printf("  %-6s %7.2f ms per tick on %d; mean gap %.3f mm, worst %.1f mm, %d lost\n",
               engines[i % engine_count]->name, medians[i],
               threads ? threads : 1 + i / engine_count, 1000 * results[i].mean_gap,
               1000 * results[i].worst_gap, results[i].lost);
    }
    bool met = results->lost == 0;
    met &= bench_at_most("mm mean gap", 1000 * results->mean_gap, 1000 * scene->max_mean_gap);
    met &= isinf(scene->max_worst_gap) ||
           bench_at_most("mm worst gap", 1000 * results->worst_gap, 1000 * scene->max_worst_gap);
    met &= threads != 0 || bench_at_least("x on two threads", medians[0] / medians[engine_count],
                                          TWO_THREAD_TARGET);
    fflush(stdout);
    return met;
}
