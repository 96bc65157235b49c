// Runs the benchmark's scenes in Nadir, through the public API and with default settings.
#include "engine.h"
#include "heap.h"

#include <math.h>
#include <stdlib.h>

typedef struct simulation {
    nd_world *world;
    nd_snapshot *saved;
    int walker_count;
    nd_body walkers[BENCH_MAX_BODIES];
} simulation;

static nd_point point_of(const float position[3]) {
    return (nd_point){position[0], position[1], position[2]};
}

static nd_body add_walker(nd_world *world, const bench_body *walker) {
    nd_character_def def = nd_character_defaults();
    def.settings.model =
        walker->shape == BENCH_RIGID_WALKER ? ND_CHARACTER_DYNAMIC : ND_CHARACTER_KINEMATIC;
    def.settings.metrics.radius = BENCH_WALKER_RADIUS;
    def.settings.metrics.height = BENCH_WALKER_HEIGHT;
    def.settings.metrics.run_speed = BENCH_WALKER_SPEED;
    def.pose.position = point_of(walker->position);
    nd_body body;
    bench_require(nd_character_create(world, &def, &body, &bench_error));
    return body;
}

static void *create(const bench_scene *scene, int threads, int lanes) {
    nd_world_def def = {
        {0, -BENCH_GRAVITY, 0}, BENCH_RATE, .sleep = false, .threads = threads, .lanes = lanes};
    nd_world *world = nd_world_create(&def, &bench_error);
    simulation *s = calloc(1, sizeof *s);
    bench_require(world && s);
    s->world = world;
    for (const bench_wall *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        bench_add_ground(
            world,
            nd_box_create((nd_vec3){wall->size[0], wall->size[1], wall->size[2]}, &bench_error),
            point_of(wall->position));
    }
    if (scene->triangle_count > 0) {
        bench_add_ground(world,
                         nd_mesh_create((const nd_vec3 *)scene->vertices, scene->vertex_count,
                                        (const uint32_t *)scene->triangles, scene->triangle_count,
                                        &bench_error),
                         (nd_point){0});
    }
    nd_shape *shapes[3];
    bench_make_mix(shapes);
    for (int i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        if (body->shape >= BENCH_KINEMATIC_WALKER) {
            s->walkers[s->walker_count++] = add_walker(world, body);
        } else {
            bench_add_body(world, ND_BODY_DYNAMIC, shapes[body->shape], point_of(body->position));
        }
    }
    for (int i = 0; i < 3; i++) {
        nd_shape_release(shapes[i]);
    }
    return s;
}

nd_world *bench_nadir_world(void *opaque) {
    return ((simulation *)opaque)->world;
}

static void step(void *opaque) {
    simulation *s = opaque;
    float direction[2];
    bench_heading((int)nd_world_describe(s->world).tick, direction);
    for (int i = 0; i < s->walker_count; i++) {
        bench_require(nd_character_drive(
            s->world, s->walkers[i],
            (nd_character_controls){.move = {direction[0], 0, direction[1]}}, &bench_error));
    }
    bench_require(nd_world_step(s->world, &bench_error));
}

static float cast(void *opaque, const bench_ray *ray) {
    const float *o = ray->origin, *d = ray->direction;
    nd_hit hit;
    bench_require(nd_world_cast(
        ((simulation *)opaque)->world,
        (nd_cast){{o[0], o[1], o[2]}, {d[0], d[1], d[2]}, .distance = BENCH_RAY_LENGTH}, NULL, &hit,
        &bench_error));
    return hit.body.generation == 0
               ? 0
               : -(hit.normal.x * d[0] + hit.normal.y * d[1] + hit.normal.z * d[2]);
}

static void save(void *opaque) {
    simulation *s = opaque;
    bench_require(s->saved ? nd_world_snapshot_into(s->world, s->saved, &bench_error)
                           : (s->saved = nd_world_snapshot(s->world, &bench_error)) != NULL);
}

static void restore(void *opaque) {
    simulation *s = opaque;
    bench_require(nd_world_restore(s->world, s->saved, &bench_error));
}

// No body was destroyed, so nd_body_next gives them in the order in which they were created.
static void read_outcomes(void *opaque, bench_outcome *outcomes) {
    const nd_world *world = ((simulation *)opaque)->world;
    for (nd_body body = {0}; nd_body_next(world, &body);) {
        nd_body_state state;
        nd_character_state walker;
        bench_require(nd_body_get_state(world, body, &state, &bench_error));
        bool walks = nd_character_get_state(world, body, 1, &walker, NULL);
        if (state.mass > 0 || walks) {
            nd_point at = state.pose.position;
            nd_vec3 v = walks ? walker.velocity : state.velocity.linear;
            *outcomes++ = (bench_outcome){{at.x, at.y, at.z},
                                          sqrtf(v.x * v.x + v.y * v.y + v.z * v.z),
                                          walks && walker.ground.body.generation != 0};
        }
    }
}

static void destroy(void *opaque) {
    simulation *s = opaque;
    nd_snapshot_destroy(s->saved);
    nd_world_destroy(s->world);
    free(s);
}

const bench_engine bench_nadir = {"Nadir", create,  step,          cast,
                                  save,    restore, read_outcomes, destroy};
