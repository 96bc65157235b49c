// Builds the scenes whose ground is a rolling mesh. `trees` follows Box3D's benchmark.
#include "cars.h"
#include "scene_parts.h"

#define TERRAIN_CELLS 128

#define FOREST_COLUMNS 120
#define FOREST_ROWS 80
#define TREES 20
#define TREE_PRISMS 22
#define TREE_START 0.25f // The height of each tree's foot, which is just clear of the ground.

double bench_terrain_height(double x, double z) {
    return 2 * sin(0.2 * x) * cos(0.2 * z);
}

// A body that has rolled off the edge is not lost.
static bool is_under_terrain(double x, double y, double z) {
    return !(y > bench_terrain_height(x, z) || fmax(fabs(x), fabs(z)) > TERRAIN_CELLS / 2.0);
}

static void add_terrain(bench_scene *scene) {
    int mesh = bench_scene_add_grid(scene, TERRAIN_CELLS, TERRAIN_CELLS, 1, bench_terrain_height);
    bench_scene_add_ground(scene, mesh, (bench_vec3){0});
}

void bench_build_terrain(bench_scene *scene) {
    bench_scene_add_mix(scene, (bench_lattice){20, 5, 4, .bottom = 5, .rise = 1.5f});
    add_terrain(scene);
    scene->is_lost = is_under_terrain;
}

// Adds the terrain, and 40 by 25 bodies of the scene's first shape. `offset` moves them from being
// centred and on the ground.
static void add_crowd(bench_scene *scene, float x_spacing, float z_spacing, bench_vec3 offset) {
    add_terrain(scene);
    for (int i = 0; i < 40 * 25; i++) {
        int column = i % 40, row = i / 40;
        float x = x_spacing * ((float)column - 19.5f) + offset.x;
        float z = z_spacing * ((float)row - 12) + offset.z;
        bench_scene_add_body(scene, 0,
                             (bench_vec3){x, (float)bench_terrain_height(x, z) + offset.y, z});
    }
}

void bench_build_kinematic_walkers(bench_scene *scene) {
    add_crowd(scene, 3, 3, (bench_vec3){0, 0.1f, 0});
    scene->controller = BENCH_KINEMATIC_WALKERS;
}

void bench_build_rigid_walkers(bench_scene *scene) {
    bench_build_kinematic_walkers(scene);
    scene->controller = BENCH_RIGID_WALKERS;
}

bench_vec3 bench_heading(int tick) {
    float angle = BENCH_WALKER_SPEED * (float)tick / BENCH_RATE;
    return (bench_vec3){cosf(angle), 0, sinf(angle)};
}

void bench_build_cars(bench_scene *scene) {
    bench_scene_add_box(scene, BENCH_CAR_WIDTH, BENCH_CAR_HEIGHT, BENCH_CAR_LENGTH);
    add_crowd(scene, 2.5f, 3.5f, (bench_vec3){-6, BENCH_CAR_START, 0});
    for (int i = 0; i < scene->body_count; i++) {
        scene->bodies[i].mass = BENCH_CAR_MASS;
    }
    scene->controller = BENCH_CARS;
    scene->bodies_pass_through = true;
}

void bench_build_ray_cars(bench_scene *scene) {
    bench_build_cars(scene);
    scene->controller = BENCH_RAY_CARS;
}

static double forest_height(double x, double z) {
    return 0.4 * sin(0.2 * M_PI * x) * sin(0.1 * M_PI * z);
}

// A tree's position is that of its foot, which may hang over the edge.
static bool is_under_forest(double x, double y, double z) {
    bool is_off_edge = fabs(x) > FOREST_COLUMNS / 2.0 || fabs(z) > FOREST_ROWS / 2.0;
    return !(y > forest_height(x, z) - 0.1 || is_off_edge);
}

// Adds a column of hexagonal prisms with its foot at the origin, and returns it. Sets `*center` to
// the height of its centre of mass.
static int add_tree_shape(bench_scene *scene, float *center) {
    float radius = 0.75f, bottom = 0, moment = 0, weight = 0;
    for (int i = 0; i < TREE_PRISMS; i++) {
        float length = 1.5f + 2 * radius, middle = bottom + length / 2;
        scene->shapes[bench_scene_start_shape(scene, BENCH_HULL)].offset.y = middle;
        for (int corner = 0; corner < 12; corner++) {
            float angle = 60 * BENCH_DEGREE * (float)(corner % 6);
            float y = corner < 6 ? -length / 2 : length / 2;
            bench_scene_add_point(scene,
                                  (bench_vec3){radius * cosf(angle), y, radius * sinf(angle)});
        }
        weight += radius * radius * length;
        moment += radius * radius * length * middle;
        bottom += length;
        radius *= 0.95f;
    }
    *center = moment / weight;
    return bench_scene_add_shape(scene, (bench_shape){BENCH_COMPOUND, .part_count = TREE_PRISMS});
}

// The trees stand in a row along z. They topple about their feet, to the left and right by turns,
// at 0.25 to 0.29 rad/s.
void bench_build_trees(bench_scene *scene) {
    float center;
    int shape = add_tree_shape(scene, &center);
    for (int i = 0; i < TREES; i++) {
        float z = 3 * ((float)i - (TREES - 1) / 2.0f), rate = 0.25f + 0.04f * (float)i / TREES;
        bench_body *tree = bench_scene_add_body(scene, shape, (bench_vec3){0, TREE_START, z});
        tree->angular_velocity.z = i % 2 ? rate : -rate;
        tree->velocity.x = -tree->angular_velocity.z * center;
    }
    int mesh = bench_scene_add_grid(scene, FOREST_COLUMNS, FOREST_ROWS, 1, forest_height);
    bench_scene_add_ground(scene, mesh, (bench_vec3){0});
    scene->is_lost = is_under_forest;
}
