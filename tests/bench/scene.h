// A scene as plain data, so that every engine is given exactly the same numbers.
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BENCH_TICKS 500
#define BENCH_TURN_TICKS 10 // Ticks per turn, when several worlds are stepped alternately.
#define BENCH_RATE 60
#define BENCH_GRAVITY 9.81f
#define BENCH_FRICTION 0.6f
#define BENCH_DRAG 0.05f
#define BENCH_DENSITY 1000.0f

#define BENCH_WALKER_RADIUS 0.3f
#define BENCH_WALKER_HEIGHT 1.8f
#define BENCH_WALKER_SPEED 2.0f

#define BENCH_MAX_SHAPES 48
#define BENCH_MAX_GROUNDS 50
#define BENCH_MAX_BODIES 10000
#define BENCH_MAX_JOINTS 3200
#define BENCH_MAX_POINTS 17000
#define BENCH_MAX_TRIANGLES 33000

typedef struct bench_vec3 {
    float x, y, z;
} bench_vec3;

typedef struct bench_quat {
    float x, y, z, w;
} bench_quat;

typedef enum bench_shape_kind {
    BENCH_SPHERE,
    BENCH_BOX,
    BENCH_CAPSULE,
    BENCH_CYLINDER,
    BENCH_HULL,
    BENCH_MESH,
    BENCH_COMPOUND
} bench_shape_kind;

typedef struct bench_shape {
    bench_shape_kind kind;
    float radius, height; // Capsules and cylinders lie along Y. A capsule's height has both caps.
    bench_vec3 size;      // A box's full sides.
    const bench_vec3 *points; // Of a hull or a mesh.
    const uint32_t *corners;  // Three indices into `points` for each of a mesh's triangles.
    uint32_t point_count, triangle_count;
    int part_count;    // A compound's parts are the shapes just before it in the scene.
    bench_vec3 offset; // Where a part lies in its compound.
} bench_shape;

typedef enum bench_motion {
    BENCH_DYNAMIC,
    BENCH_KINEMATIC,
    BENCH_STATIC
} bench_motion;

typedef struct bench_body {
    int shape; // An index into the scene's shapes.
    bench_vec3 position;
    bench_quat rotation;
    bench_vec3 velocity, angular_velocity;
    bench_motion motion;
    float mass; // 0 takes it from BENCH_DENSITY.
    int tick;   // The body appears before this tick. Bodies are listed in the order of their ticks.
} bench_body;

// A ball joint, or a hinge. Its two bodies do not collide with each other. It appears with the
// second of them.
typedef struct bench_joint {
    int bodies[2];
    bench_vec3 anchor, axis;
    bool is_hinge;
    float low, high; // A hinge's limits. For a ball joint, `high` is its cone, or 0 for none.
    float friction;  // A hinge's, in N m.
} bench_joint;

// What moves each of a scene's bodies, besides gravity and contacts.
typedef enum bench_controller {
    BENCH_NO_CONTROLLER,
    // A walker is a character. It has no shape in the scene, and its position is that of its feet.
    BENCH_KINEMATIC_WALKERS,
    BENCH_RIGID_WALKERS,
    BENCH_CARS,
    BENCH_RAY_CARS // Cars that find the ground with rays, which only Jolt has.
} bench_controller;

typedef struct bench_scene {
    bench_controller controller;
    bool bodies_pass_through; // Whether the bodies collide only with the grounds.
    // Whether a body at this position has passed through what should have held it.
    bool (*is_lost)(double x, double y, double z);
    int shape_count, ground_count, body_count, joint_count;
    uint32_t point_count, triangle_count;
    bench_shape shapes[BENCH_MAX_SHAPES];
    bench_body grounds[BENCH_MAX_GROUNDS]; // Static floors, walls and meshes.
    bench_body bodies[BENCH_MAX_BODIES];
    bench_joint joints[BENCH_MAX_JOINTS];
    bench_vec3 points[BENCH_MAX_POINTS]; // The shapes point into this array and the next.
    uint32_t corners[3 * BENCH_MAX_TRIANGLES];
} bench_scene;

static inline bool bench_has_walkers(const bench_scene *scene) {
    return scene->controller == BENCH_KINEMATIC_WALKERS || scene->controller == BENCH_RIGID_WALKERS;
}

static inline bool bench_has_cars(const bench_scene *scene) {
    return scene->controller == BENCH_CARS || scene->controller == BENCH_RAY_CARS;
}

// The state of a body during a run.
typedef struct bench_outcome {
    double position[3], speed;
    bench_quat rotation;
    bool grounded; // Whether a walker stands on the ground, or a car has a wheel on it.
} bench_outcome;

// A builder fills in a zeroed scene.
typedef void bench_builder(bench_scene *scene);

// In pile_scenes.c.
bench_builder bench_build_pyramid, bench_build_large_pyramid, bench_build_pile,
    bench_build_cylinders, bench_build_convex_pile, bench_build_washer;
// In terrain_scenes.c.
bench_builder bench_build_terrain, bench_build_trees, bench_build_kinematic_walkers,
    bench_build_rigid_walkers, bench_build_cars, bench_build_ray_cars;
// In joint_scenes.c.
bench_builder bench_build_joint_grid, bench_build_ragdolls;

// The mix: a sphere, a cube and a capsule. A scene that uses it has these as its first shapes.
#define BENCH_MIX 3
extern const bench_shape bench_mix[BENCH_MIX];

// The height of the ground in `terrain`, and under the walkers and cars.
double bench_terrain_height(double x, double z);

// The direction in which every walker moves during a tick. The directions trace a circle of radius
// 1 m, and the walkers never meet.
bench_vec3 bench_heading(int tick);

#endif
