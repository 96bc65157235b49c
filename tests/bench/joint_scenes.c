// Builds a hanging net of balls, and a rain of ragdolls. Both follow Box3D's benchmark.
#include "scene_parts.h"

#define GRID_SIDE 40
#define TILES 5
#define TILE_SIZE 15.0f
#define DOLL_PARTS 11
#define DOLLS_PER_TILE 3
#define TICKS_PER_ROW 10

// A capsule along Y, unless it is turned to lie along X.
typedef struct doll_part {
    bench_vec3 position;
    float radius, height, mass;
    bool lying;
} doll_part;

// A doll is 1.8 m tall and 71 kg, and stands with its arms out and its feet at the origin.
static const doll_part doll_parts[DOLL_PARTS] = {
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

static const bench_joint doll_joints[DOLL_PARTS - 1] = {
    {{0, 1}, {0, 1.14f, 0}, {0, 1, 0}, .high = 30 * BENCH_DEGREE},
    {{1, 2}, {0, 1.56f, 0}, {0, 1, 0}, .high = 40 * BENCH_DEGREE},
    {{0, 3}, {-0.1f, 0.9f, 0}, {0, -1, 0}, .high = 60 * BENCH_DEGREE},
    {{0, 5}, {0.1f, 0.9f, 0}, {0, -1, 0}, .high = 60 * BENCH_DEGREE},
    {{1, 7}, {-0.18f, 1.45f, 0}, {-1, 0, 0}, .high = 80 * BENCH_DEGREE},
    {{1, 9}, {0.18f, 1.45f, 0}, {1, 0, 0}, .high = 80 * BENCH_DEGREE},
    {{3, 4}, {-0.1f, 0.45f, 0}, {-1, 0, 0}, true, -5 * BENCH_DEGREE, 140 * BENCH_DEGREE, 5},
    {{5, 6}, {0.1f, 0.45f, 0}, {-1, 0, 0}, true, -5 * BENCH_DEGREE, 140 * BENCH_DEGREE, 5},
    {{7, 8}, {-0.48f, 1.45f, 0}, {0, -1, 0}, true, -5 * BENCH_DEGREE, 140 * BENCH_DEGREE, 5},
    {{9, 10}, {0.48f, 1.45f, 0}, {0, 1, 0}, true, -5 * BENCH_DEGREE, 140 * BENCH_DEGREE, 5}};

static void add_joint(bench_scene *scene, bench_joint joint) {
    scene->joints[scene->joint_count++] = joint;
}

static bool is_under_grid(double x, double y, double z) {
    return !(y > -GRID_SIDE) || isnan(x + z);
}

void bench_build_joint_grid(bench_scene *scene) {
    int ball = bench_scene_add_shape(scene, (bench_shape){BENCH_SPHERE, .radius = 0.4f});
    for (int i = 0; i < GRID_SIDE * GRID_SIDE; i++) {
        int column = i / GRID_SIDE, row = i % GRID_SIDE;
        float x = (float)column, y = (float)-row;
        bench_scene_add_body(scene, ball, (bench_vec3){x, y, 0})->motion =
            row > 0 ? BENCH_DYNAMIC : BENCH_STATIC;
        if (row > 0) {
            add_joint(scene, (bench_joint){{i - 1, i}, {x, y + 0.5f, 0}, .axis = {0, 1, 0}});
        }
        if (row > 0 && column > 0) {
            add_joint(scene,
                      (bench_joint){{i - GRID_SIDE, i}, {x - 0.5f, y, 0}, .axis = {0, 1, 0}});
        }
    }
    scene->bodies_pass_through = true;
    scene->is_lost = is_under_grid;
}

static int add_torus(bench_scene *scene) {
    int torus = bench_scene_start_shape(scene, BENCH_MESH);
    for (uint32_t i = 0; i < 16 * 16; i++) {
        uint32_t ring = i / 16, side = i % 16, next_ring = (ring + 1) % 16,
                 next_side = (side + 1) % 16;
        float around = (float)ring * 22.5f * BENCH_DEGREE,
              tube = (float)side * 22.5f * BENCH_DEGREE, reach = 3.75f + cosf(tube);
        bench_scene_add_point(scene,
                              (bench_vec3){reach * cosf(around), reach * sinf(around), sinf(tube)});
        bench_scene_add_quad(scene, i, 16 * ring + next_side, 16 * next_ring + side,
                             16 * next_ring + next_side);
    }
    return torus;
}

// Returns the x of a column of tiles, or the z of a row.
static float tile_center(int index) {
    return ((float)index - (TILES - 1) / 2.0f) * TILE_SIZE;
}

static void add_tiles(bench_scene *scene) {
    int flat = bench_scene_add_grid(scene, 8, 8, TILE_SIZE / 8, NULL), torus = add_torus(scene);
    for (int i = 0; i < TILES * TILES; i++) {
        bench_vec3 center = {tile_center(i % TILES), 0, tile_center(i / TILES)};
        bench_scene_add_ground(scene, flat, center);
        bench_scene_add_ground(scene, torus, center);
    }
}

static bench_vec3 sum(bench_vec3 a, bench_vec3 b) {
    return (bench_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

// The doll's parts have the scene's first shapes.
static void add_doll(bench_scene *scene, bench_vec3 feet, int tick) {
    int first = scene->body_count;
    for (int i = 0; i < DOLL_PARTS; i++) {
        bench_body *body = bench_scene_add_body(scene, i, sum(doll_parts[i].position, feet));
        body->mass = doll_parts[i].mass;
        body->tick = tick;
        if (doll_parts[i].lying) {
            body->rotation = (bench_quat){0, 0, sqrtf(0.5f), sqrtf(0.5f)};
        }
    }
    for (int i = 0; i < DOLL_PARTS - 1; i++) {
        bench_joint joint = doll_joints[i];
        joint.bodies[0] += first;
        joint.bodies[1] += first;
        joint.anchor = sum(joint.anchor, feet);
        add_joint(scene, joint);
    }
}

// A part that has rolled off the edge of the tiles is not lost.
static bool is_under_tiles(double x, double y, double z) {
    return !(y > -0.5 || fmax(fabs(x), fabs(z)) >= TILES * TILE_SIZE / 2 - 2);
}

void bench_build_ragdolls(bench_scene *scene) {
    for (const doll_part *part = doll_parts; part < doll_parts + DOLL_PARTS; part++) {
        bench_scene_add_shape(
            scene, (bench_shape){BENCH_CAPSULE, .radius = part->radius, .height = part->height});
    }
    add_tiles(scene);
    for (int row = 0; row < TILES; row++) {
        int tick = TICKS_PER_ROW * row;
        uint64_t state = (uint64_t)tick + 1;
        for (int i = 0; i < DOLLS_PER_TILE * TILES; i++) {
            float x = tile_center(i / DOLLS_PER_TILE) + bench_jitter(&state);
            float z =
                tile_center(row) + 0.75f * (float)(i % DOLLS_PER_TILE - 1) + bench_jitter(&state);
            add_doll(scene, (bench_vec3){x, 20, z}, tick);
        }
    }
    scene->is_lost = is_under_tiles;
}
