// Runs the benchmark's scenes in Nadir, with default settings. It uses only the C API of release
// 0.1.0, so that it can also be linked with an earlier commit.
#include "engine.h"
#include "nadir_cars.h"

#include <math.h>
#include <stdlib.h>

static nd_body add_walker(const bench_simulation *s, const bench_body *walker) {
    nd_character_def def = nd_character_defaults();
    def.settings.model =
        s->scene->controller == BENCH_RIGID_WALKERS ? ND_CHARACTER_DYNAMIC : ND_CHARACTER_KINEMATIC;
    def.settings.metrics.radius = BENCH_WALKER_RADIUS;
    def.settings.metrics.height = BENCH_WALKER_HEIGHT;
    def.settings.metrics.run_speed = BENCH_WALKER_SPEED;
    def.pose = bench_nd_pose(walker->position, walker->rotation);
    nd_body body;
    bench_require(nd_character_create(s->world, &def, &body, &bench_error));
    return body;
}

static nd_body add_body(const bench_simulation *s, const bench_body *body, int layer) {
    static const nd_body_type types[] = {[BENCH_DYNAMIC] = ND_BODY_DYNAMIC,
                                         [BENCH_KINEMATIC] = ND_BODY_KINEMATIC,
                                         [BENCH_STATIC] = ND_BODY_STATIC};
    nd_body_def def = bench_body_def(types[body->motion], s->shapes[body->shape], (nd_point){0});
    def.settings.mass = body->mass;
    def.settings.layer = layer;
    def.pose = bench_nd_pose(body->position, body->rotation);
    def.velocity =
        (nd_velocity){bench_nd_vec3(body->velocity), bench_nd_vec3(body->angular_velocity)};
    return bench_create_body(s->world, def);
}

// A motor with no speed is friction, in every release.
static void add_joint(const bench_simulation *s, const bench_joint *joint) {
    nd_point anchor = {joint->anchor.x, joint->anchor.y, joint->anchor.z};
    nd_vec3 axis = bench_nd_vec3(joint->axis);
    nd_joint_def def = nd_joint_defaults(joint->is_hinge ? ND_JOINT_HINGE : ND_JOINT_BALL);
    def.a = s->bodies[joint->bodies[0]];
    def.b = s->bodies[joint->bodies[1]];
    def.frame_a = nd_joint_frame(bench_body_state(s->world, def.a).pose, anchor, axis);
    def.frame_b = nd_joint_frame(bench_body_state(s->world, def.b).pose, anchor, axis);
    def.settings.limited = joint->high > 0;
    def.settings.low = joint->low;
    def.settings.high = joint->high;
    def.settings.motor_force = joint->friction;
    bench_require(nd_joint_create(s->world, &def, &(nd_joint){0}, &bench_error));
}

static int next_tick(const bench_simulation *s) {
    return (int)nd_world_describe(s->world).tick;
}

static void spawn(void *opaque) {
    bench_simulation *s = opaque;
    const bench_scene *scene = s->scene;
    while (s->body_count < scene->body_count && scene->bodies[s->body_count].tick <= next_tick(s)) {
        const bench_body *body = &scene->bodies[s->body_count];
        s->bodies[s->body_count++] =
            bench_has_walkers(scene) ? add_walker(s, body) : add_body(s, body, ND_LAYER_DEFAULT);
    }
    while (s->joint_count < scene->joint_count &&
           scene->joints[s->joint_count].bodies[1] < s->body_count) {
        add_joint(s, &scene->joints[s->joint_count++]);
    }
}

static void *create(const bench_scene *scene, int threads, int lanes) {
    nd_world_def def = {
        {0, -BENCH_GRAVITY, 0}, BENCH_RATE, .sleep = false, .threads = threads, .lanes = lanes};
    nd_world *world = nd_world_create(&def, &bench_error);
    bench_simulation *s = calloc(1, sizeof *s);
    bench_require(world && s &&
                  nd_world_set_collision(world, ND_LAYER_DEFAULT, ND_LAYER_DEFAULT,
                                         !scene->bodies_pass_through, &bench_error));
    s->scene = scene;
    s->world = world;
    bench_make_shapes(scene->shapes, scene->shape_count, s->shapes);
    for (int i = 0; i < scene->ground_count; i++) {
        add_body(s, &scene->grounds[i], ND_LAYER_GROUND);
    }
    spawn(s);
    if (bench_has_cars(scene)) {
        bench_add_cars(s);
    }
    return s;
}

nd_world *bench_nadir_world(void *opaque) {
    return ((bench_simulation *)opaque)->world;
}

static void step(void *opaque) {
    const bench_simulation *s = opaque;
    if (s->cars) {
        bench_drive_cars(s);
    } else if (bench_has_walkers(s->scene)) {
        nd_character_controls controls = {.move = bench_nd_vec3(bench_heading(next_tick(s)))};
        for (int i = 0; i < s->body_count; i++) {
            bench_require(nd_character_drive(s->world, s->bodies[i], controls, &bench_error));
        }
    }
    bench_require(nd_world_step(s->world, &bench_error));
}

static bool cast(void *opaque, const bench_query *query, bench_vec3 *normal) {
    const bench_simulation *s = opaque;
    nd_pose pose = bench_nd_pose(query->origin, query->rotation);
    nd_cast line = {pose.position, bench_nd_vec3(query->direction), BENCH_CAST_LENGTH,
                    query->shape == BENCH_RAY ? NULL : s->shapes[query->shape], pose.rotation};
    nd_hit hit;
    bench_require(nd_world_cast(s->world, line, NULL, &hit, &bench_error));
    *normal = (bench_vec3){hit.normal.x, hit.normal.y, hit.normal.z};
    return hit.body.generation != 0;
}

static int overlap(void *opaque, const bench_query *query, bool find_depths) {
    const bench_simulation *s = opaque;
    nd_hit hits[BENCH_MAX_HITS];
    uint32_t count;
    bench_require(nd_world_overlap(s->world, s->shapes[query->shape],
                                   bench_nd_pose(query->origin, query->rotation), NULL, hits,
                                   find_depths ? BENCH_MAX_HITS : 0, &count, &bench_error));
    return (int)count;
}

static void save(void *opaque) {
    bench_simulation *s = opaque;
    bench_require(s->saved ? nd_world_snapshot_into(s->world, s->saved, &bench_error)
                           : (s->saved = nd_world_snapshot(s->world, &bench_error)) != NULL);
}

static void restore(void *opaque) {
    const bench_simulation *s = opaque;
    bench_require(nd_world_restore(s->world, s->saved, &bench_error));
}

static int read_outcomes(void *opaque, bench_outcome *outcomes) {
    const bench_simulation *s = opaque;
    for (int i = 0; i < s->body_count; i++) {
        nd_body_state state = bench_body_state(s->world, s->bodies[i]);
        nd_vec3 v = state.velocity.linear;
        bool grounded = s->cars && bench_car_is_grounded(s, i);
        if (bench_has_walkers(s->scene)) {
            nd_character_state walker;
            bench_require(nd_character_get_state(s->world, s->bodies[i], 1, &walker, &bench_error));
            v = walker.velocity;
            grounded = walker.ground.body.generation != 0;
        }
        nd_point p = state.pose.position;
        nd_quat q = state.pose.rotation;
        outcomes[i] = (bench_outcome){{p.x, p.y, p.z},
                                      sqrtf(v.x * v.x + v.y * v.y + v.z * v.z),
                                      {q.x, q.y, q.z, q.w},
                                      grounded};
    }
    return s->body_count;
}

static void destroy(void *opaque) {
    bench_simulation *s = opaque;
    nd_snapshot_destroy(s->saved);
    nd_world_destroy(s->world);
    bench_release_shapes(s->shapes, s->scene->shape_count);
    free(s->cars);
    free(s);
}

const bench_engine bench_nadir = {create, spawn,   step,          cast,   overlap,
                                  save,   restore, read_outcomes, destroy};
