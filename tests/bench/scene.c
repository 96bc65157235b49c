// Builds each scene, and judges whether a run of it reached the required quality.
#include "scene.h"

#include <math.h>
#include <stdio.h>

#define BIN_SIZE 40.0f
#define BIN_HEIGHT 30.0f

// A linear congruential generator (Knuth's MMIX constants).
float bench_jitter(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return 0.4f * ((float)(*state >> 40) / (1 << 24) - 0.5f);
}

// Adds a centred grid of alternating spheres, cubes and capsules, in layers 1.5 m apart.
static void add_mix(bench_scene *scene, int per_row, int layers, float spacing, float bottom) {
    uint64_t state = 1;
    float first = -spacing * (float)(per_row - 1) / 2;
    for (int i = 0; i < per_row * per_row * layers; i++) {
        int column = i % per_row, row = i / per_row % per_row, layer = i / (per_row * per_row);
        float x = first + spacing * (float)column + bench_jitter(&state);
        float z = first + spacing * (float)row + bench_jitter(&state);
        scene->bodies[scene->body_count++] =
            (bench_body){(bench_shape)(i % 3), {x, bottom + 1.5f * (float)layer, z}};
    }
}

static void add_floor(bench_scene *scene) {
    scene->walls[scene->wall_count++] = (bench_wall){{100, 1, 100}, {0, -0.5f, 0}};
}

void bench_build_pyramid(bench_scene *scene) {
    add_floor(scene);
    for (int side = 15; side > 0; side--) {
        float first = -1.02f * (float)(side - 1) / 2;
        for (int i = 0; i < side * side; i++) {
            int column = i % side, row = i / side;
            scene->bodies[scene->body_count++] = (bench_body){
                BENCH_CUBE,
                {first + 1.02f * (float)column, 15.5f - (float)side, first + 1.02f * (float)row}};
        }
    }
}

bool bench_judge_pyramid(const bench_scene *scene, const bench_outcome *outcomes, char *text,
                         int size) {
    const float *start = scene->bodies[scene->body_count - 1].position;
    const double *end = outcomes[scene->body_count - 1].position;
    double moved = hypot(hypot(end[0] - start[0], end[2] - start[2]), end[1] - start[1]);
    snprintf(text, (size_t)size, "top cube moved %.1f mm", 1000 * moved);
    return moved < 0.010;
}

void bench_build_pile(bench_scene *scene) {
    add_floor(scene);
    for (int side = -1; side <= 1; side += 2) {
        float wall_offset = (float)side * (BIN_SIZE + 1) / 2;
        scene->walls[scene->wall_count++] =
            (bench_wall){{1, BIN_HEIGHT, BIN_SIZE + 2}, {wall_offset, BIN_HEIGHT / 2, 0}};
        scene->walls[scene->wall_count++] =
            (bench_wall){{BIN_SIZE + 2, BIN_HEIGHT, 1}, {0, BIN_HEIGHT / 2, wall_offset}};
    }
    add_mix(scene, 25, 16, 1.5f, 1.5f);
}

bool bench_judge_pile(const bench_scene *scene, const bench_outcome *outcomes, char *text,
                      int size) {
    int escaped = 0;
    double speed = 0, height = 0;
    for (int i = 0; i < scene->body_count; i++) {
        const double *position = outcomes[i].position;
        escaped += !(fabs(position[0]) < BIN_SIZE / 2 && fabs(position[2]) < BIN_SIZE / 2 &&
                     position[1] > 0);
        speed += outcomes[i].speed / scene->body_count;
        height += position[1] / scene->body_count;
    }
    snprintf(text, (size_t)size, "%d escaped, mean speed %.2f mm/s, mean height %.2f m", escaped,
             1000 * speed, height);
    return escaped == 0 && speed < 0.002 && height > 3.3;
}

static double terrain_height(double x, double z) {
    return 2 * sin(0.2 * x) * cos(0.2 * z);
}

static void add_terrain(bench_scene *scene) {
    const uint32_t cells = BENCH_TERRAIN_CELLS, stride = cells + 1;
    for (uint32_t i = 0; i < stride * stride; i++) {
        uint32_t column = i % stride, row = i / stride;
        float *vertex = scene->vertices[scene->vertex_count++];
        vertex[0] = (float)column - (float)cells / 2;
        vertex[2] = (float)row - (float)cells / 2;
        vertex[1] = (float)terrain_height(vertex[0], vertex[2]);
        const uint32_t corners[6] = {i, i + stride, i + 1, i + 1, i + stride, i + stride + 1};
        for (int k = 0; k < 6 && column < cells && row < cells; k++) {
            scene->triangles[scene->triangle_count][k % 3] = corners[k];
            scene->triangle_count += k % 3 == 2;
        }
    }
}

void bench_build_terrain(bench_scene *scene) {
    add_terrain(scene);
    add_mix(scene, 20, 5, 4, 5);
}

// Counts the bodies that fell through the terrain. A body that rolled off the edge does not count.
bool bench_judge_terrain(const bench_scene *scene, const bench_outcome *outcomes, char *text,
                         int size) {
    int through = 0, off_edge = 0;
    for (int i = 0; i < scene->body_count; i++) {
        const double *position = outcomes[i].position;
        bool outside = fmax(fabs(position[0]), fabs(position[2])) > BENCH_TERRAIN_CELLS / 2.0;
        off_edge += outside;
        through += !outside && !(position[1] > terrain_height(position[0], position[2]));
    }
    snprintf(text, (size_t)size, "%d fell through, %d rolled off the edge", through, off_edge);
    return through == 0;
}

static void add_walkers(bench_scene *scene, bench_shape kind) {
    add_terrain(scene);
    for (int i = 0; i < 40 * 25; i++) {
        int column = i % 40, row = i / 40;
        float x = 3 * ((float)column - 19.5f), z = 3 * ((float)row - 12);
        scene->bodies[scene->body_count++] =
            (bench_body){kind, {x, (float)terrain_height(x, z) + 0.1f, z}};
    }
}

void bench_build_kinematic_walkers(bench_scene *scene) {
    add_walkers(scene, BENCH_KINEMATIC_WALKER);
}

void bench_build_rigid_walkers(bench_scene *scene) {
    add_walkers(scene, BENCH_RIGID_WALKER);
}

void bench_build_cars(bench_scene *scene) {
    add_terrain(scene);
    for (int i = 0; i < 40 * 25; i++) {
        int column = i % 40, row = i / 40;
        float x = 2.5f * ((float)column - 19.5f) - 6, z = 3.5f * ((float)row - 12);
        scene->bodies[scene->body_count++] =
            (bench_body){.position = {x, (float)terrain_height(x, z), z}};
    }
}

// A car's `grounded` is whether it has a wheel on the ground.
bool bench_judge_cars(const bench_scene *scene, const bench_outcome *outcomes, char *text,
                      int size) {
    int driving = 0;
    double speed = 0;
    for (int i = 0; i < scene->body_count; i++) {
        driving += outcomes[i].grounded;
        speed += outcomes[i].speed / scene->body_count;
    }
    snprintf(text, (size_t)size, "%d on their wheels, at a mean of %.1f m/s", driving, speed);
    return driving >= 0.99 * scene->body_count && speed > 3;
}

// All walkers move in the same direction at once, so they never meet.
void bench_heading(int tick, float direction[2]) {
    float angle = BENCH_WALKER_SPEED * (float)tick / BENCH_RATE;
    direction[0] = cosf(angle);
    direction[1] = sinf(angle);
}

bool bench_judge_walkers(const bench_scene *scene, const bench_outcome *outcomes, char *text,
                         int size) {
    int grounded = 0;
    double speed = 0;
    for (int i = 0; i < scene->body_count; i++) {
        grounded += outcomes[i].grounded;
        speed += outcomes[i].speed / scene->body_count;
    }
    snprintf(text, (size_t)size, "%d of %d grounded, mean speed %.2f m/s", grounded,
             scene->body_count, speed);
    return grounded == scene->body_count && speed > 0.9 * BENCH_WALKER_SPEED;
}

void bench_make_rays(bench_ray *rays, int count) {
    uint64_t state = 2;
    for (int i = 0; i < count; i++) {
        float x = 200 * bench_jitter(&state), z = 200 * bench_jitter(&state);
        float slope_x = 1.5f * bench_jitter(&state), slope_z = 1.5f * bench_jitter(&state);
        float length = sqrtf(1 + slope_x * slope_x + slope_z * slope_z);
        rays[i] = (bench_ray){{x, 20, z}, {slope_x / length, -1 / length, slope_z / length}};
    }
}
