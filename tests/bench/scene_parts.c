// Adds shapes, bodies and grounds to a scene.
#include "scene_parts.h"

const bench_shape bench_mix[BENCH_MIX] = {{BENCH_SPHERE, .radius = 0.5f},
                                          {BENCH_BOX, .size = {1, 1, 1}},
                                          {BENCH_CAPSULE, .radius = 0.3f, .height = 1.4f}};

// A linear congruential generator (Knuth's MMIX constants).
float bench_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) / (1 << 24);
}

float bench_jitter(uint64_t *state) {
    return 0.4f * (bench_random(state) - 0.5f);
}

// Shoemake's method, which makes every rotation equally likely.
bench_quat bench_random_rotation(uint64_t *state) {
    float share = bench_random(state), a = sqrtf(1 - share), b = sqrtf(share);
    float first = 360 * BENCH_DEGREE * bench_random(state);
    float second = 360 * BENCH_DEGREE * bench_random(state);
    return (bench_quat){a * sinf(first), a * cosf(first), b * sinf(second), b * cosf(second)};
}

static bench_vec3 cross(bench_quat q, bench_vec3 v) {
    return (bench_vec3){q.y * v.z - q.z * v.y, q.z * v.x - q.x * v.z, q.x * v.y - q.y * v.x};
}

bench_vec3 bench_rotate(bench_quat rotation, bench_vec3 v) {
    bench_vec3 once = cross(rotation, v), twice = cross(rotation, once);
    return (bench_vec3){v.x + 2 * (rotation.w * once.x + twice.x),
                        v.y + 2 * (rotation.w * once.y + twice.y),
                        v.z + 2 * (rotation.w * once.z + twice.z)};
}

bench_vec3 bench_lattice_point(bench_lattice lattice, int index, uint64_t *state) {
    int side = lattice.per_row;
    int column = index % side, row = index / side % side, layer = index / (side * side);
    float first = -lattice.spacing * (float)(side - 1) / 2;
    float x = first + lattice.spacing * (float)column + bench_jitter(state);
    float z = first + lattice.spacing * (float)row + bench_jitter(state);
    return (bench_vec3){x, lattice.bottom + lattice.rise * (float)layer, z};
}

int bench_scene_add_shape(bench_scene *scene, bench_shape shape) {
    scene->shapes[scene->shape_count] = shape;
    return scene->shape_count++;
}

int bench_scene_add_box(bench_scene *scene, float x, float y, float z) {
    return bench_scene_add_shape(scene, (bench_shape){BENCH_BOX, .size = {x, y, z}});
}

int bench_scene_start_shape(bench_scene *scene, bench_shape_kind kind) {
    return bench_scene_add_shape(
        scene, (bench_shape){kind, .points = scene->points + scene->point_count,
                             .corners = scene->corners + 3 * (size_t)scene->triangle_count});
}

void bench_scene_add_point(bench_scene *scene, bench_vec3 point) {
    scene->points[scene->point_count++] = point;
    scene->shapes[scene->shape_count - 1].point_count++;
}

void bench_scene_add_quad(bench_scene *scene, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[6] = {a, c, b, b, c, d};
    for (uint32_t k = 0; k < 6; k++) {
        scene->corners[3 * scene->triangle_count + k] = corners[k];
    }
    scene->triangle_count += 2;
    scene->shapes[scene->shape_count - 1].triangle_count += 2;
}

int bench_scene_add_grid(bench_scene *scene, uint32_t columns, uint32_t rows, float cell,
                         double (*height)(double x, double z)) {
    int mesh = bench_scene_start_shape(scene, BENCH_MESH);
    uint32_t stride = columns + 1;
    for (uint32_t i = 0; i < stride * (rows + 1); i++) {
        uint32_t column = i % stride, row = i / stride;
        float x = cell * ((float)column - (float)columns / 2);
        float z = cell * ((float)row - (float)rows / 2);
        bench_scene_add_point(scene, (bench_vec3){x, height ? (float)height(x, z) : 0, z});
        if (column < columns && row < rows) {
            bench_scene_add_quad(scene, i, i + 1, i + stride, i + stride + 1);
        }
    }
    return mesh;
}

bench_body *bench_scene_add_body(bench_scene *scene, int shape, bench_vec3 position) {
    bench_body *body = &scene->bodies[scene->body_count++];
    *body = (bench_body){shape, position, .rotation = BENCH_UNTURNED};
    return body;
}

void bench_scene_add_lattice(bench_scene *scene, bench_lattice lattice, int shapes) {
    uint64_t state = 1;
    for (int i = 0; i < lattice.per_row * lattice.per_row * lattice.layers; i++) {
        bench_scene_add_body(scene, i % shapes, bench_lattice_point(lattice, i, &state));
    }
}

void bench_scene_add_mix(bench_scene *scene, bench_lattice lattice) {
    for (int i = 0; i < BENCH_MIX; i++) {
        bench_scene_add_shape(scene, bench_mix[i]);
    }
    bench_scene_add_lattice(scene, lattice, BENCH_MIX);
}

void bench_scene_add_ground(bench_scene *scene, int shape, bench_vec3 position) {
    scene->grounds[scene->ground_count++] =
        (bench_body){shape, position, BENCH_UNTURNED, .motion = BENCH_STATIC};
}

void bench_scene_add_floor(bench_scene *scene, float side) {
    bench_scene_add_ground(scene, bench_scene_add_box(scene, side, 1, side),
                           (bench_vec3){0, -0.5f, 0});
}

void bench_scene_add_walls(bench_scene *scene, float side) {
    int along_z = bench_scene_add_box(scene, 1, BENCH_WALL_HEIGHT, side + 2);
    int along_x = bench_scene_add_box(scene, side + 2, BENCH_WALL_HEIGHT, 1);
    for (int sign = -1; sign <= 1; sign += 2) {
        float offset = (float)sign * (side + 1) / 2;
        bench_scene_add_ground(scene, along_z, (bench_vec3){offset, BENCH_WALL_HEIGHT / 2, 0});
        bench_scene_add_ground(scene, along_x, (bench_vec3){0, BENCH_WALL_HEIGHT / 2, offset});
    }
}
