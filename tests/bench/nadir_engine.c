// The benchmark's scenes in Nadir, through the public API, with its default settings.
#include "engine.h"
#include "nadir/nadir.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static nd_error error;

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "bench: %s\n", error.message);
        exit(2);
    }
}

static void add_body(nd_world *world, nd_body_type type, nd_shape *shape, const float position[3]) {
    require(shape);
    nd_body_def def = nd_body_defaults(type);
    def.settings.shape = shape;
    def.settings.density = BENCH_DENSITY;
    def.settings.friction = BENCH_FRICTION;
    def.settings.drag = def.settings.angular_drag = BENCH_DRAG;
    def.pose.position = (nd_point){position[0], position[1], position[2]};
    nd_body body;
    require(nd_body_create(world, &def, &body, &error));
}

static void add_ground(nd_world *world, nd_shape *shape, const float position[3]) {
    add_body(world, ND_BODY_STATIC, shape, position);
    nd_shape_release(shape);
}

static void *create(const bench_scene *scene, int threads, int lanes) {
    nd_world_def def = {
        {0, -BENCH_GRAVITY, 0}, BENCH_RATE, .sleep = false, .threads = threads, .lanes = lanes};
    nd_world *world = nd_world_create(&def, &error);
    require(world);
    for (const bench_wall *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        add_ground(world,
                   nd_box_create((nd_vec3){wall->size[0], wall->size[1], wall->size[2]}, &error),
                   wall->position);
    }
    if (scene->triangle_count > 0) {
        add_ground(world,
                   nd_mesh_create((const nd_vec3 *)scene->vertices, scene->vertex_count,
                                  (const uint32_t *)scene->triangles, scene->triangle_count,
                                  &error),
                   (float[3]){0});
    }
    nd_shape *shapes[3] = {
        [BENCH_SPHERE] = nd_sphere_create(BENCH_SPHERE_RADIUS, &error),
        [BENCH_CUBE] =
            nd_box_create((nd_vec3){BENCH_CUBE_SIZE, BENCH_CUBE_SIZE, BENCH_CUBE_SIZE}, &error),
        [BENCH_CAPSULE] = nd_capsule_create(BENCH_CAPSULE_RADIUS, BENCH_CAPSULE_HEIGHT, &error),
    };
    for (int i = 0; i < scene->body_count; i++) {
        add_body(world, ND_BODY_DYNAMIC, shapes[scene->bodies[i].shape], scene->bodies[i].position);
    }
    for (int i = 0; i < 3; i++) {
        nd_shape_release(shapes[i]);
    }
    return world;
}

static void step(void *world) {
    require(nd_world_step(world, &error));
}

// Nothing was destroyed, so the bodies come in the order they were made.
static void finish(void *world, bench_outcome *outcomes) {
    for (nd_body body = {0}; nd_body_next(world, &body);) {
        nd_body_state state;
        require(nd_body_get_state(world, body, &state, &error));
        if (state.mass > 0) {
            nd_point at = state.pose.position;
            nd_vec3 v = state.velocity.linear;
            *outcomes++ =
                (bench_outcome){{at.x, at.y, at.z}, sqrtf(v.x * v.x + v.y * v.y + v.z * v.z)};
        }
    }
    nd_world_destroy(world);
}

const bench_engine bench_nadir = {"Nadir", create, step, finish};
