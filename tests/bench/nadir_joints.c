// Runs the joint benchmarks in Nadir, through the public API and with default settings.
#include "heap.h"
#include "joint_engine.h"
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct simulation {
    nd_world *world;
    uint8_t ghost_layer; // Collides with nothing.
    int part_count;
    nd_body parts[BENCH_MAX_PARTS];
} simulation;

static nd_point point_of(const float v[3]) {
    return (nd_point){v[0], v[1], v[2]};
}

static void *create(int threads, int lanes) {
    nd_world_def def = {
        {0, -BENCH_GRAVITY, 0}, BENCH_RATE, .sleep = false, .threads = threads, .lanes = lanes};
    nd_world *world = nd_world_create(&def, &bench_error);
    simulation *s = calloc(1, sizeof *s);
    bench_require(world && s);
    s->world = world;
    int layer = nd_world_add_layer(world, "ghost", &bench_error);
    bench_require(layer >= 0 && nd_world_set_collision(world, layer, layer, false, &bench_error));
    s->ghost_layer = (uint8_t)layer;
    return s;
}

static void add_mesh(void *opaque, const bench_mesh *mesh, const float position[3]) {
    bench_add_ground(((simulation *)opaque)->world,
                     nd_mesh_create((const nd_vec3 *)mesh->vertices, mesh->vertex_count,
                                    (const uint32_t *)mesh->triangles, mesh->triangle_count,
                                    &bench_error),
                     point_of(position));
}

static void add_part(void *opaque, const bench_part *part) {
    simulation *s = opaque;
    nd_body_def def = nd_body_defaults(part->mass > 0 ? ND_BODY_DYNAMIC : ND_BODY_STATIC);
    def.settings.shape = part->height > 2 * part->radius
                             ? nd_capsule_create(part->radius, part->height, &bench_error)
                             : nd_sphere_create(part->radius, &bench_error);
    bench_require(def.settings.shape);
    def.settings.mass = part->mass;
    def.settings.friction = BENCH_FRICTION;
    def.settings.drag = def.settings.angular_drag = BENCH_DRAG;
    def.settings.layer = part->collides ? def.settings.layer : s->ghost_layer;
    def.pose.position = point_of(part->position);
    def.pose.rotation = part->lying ? (nd_quat){0, 0, sqrtf(0.5f), sqrtf(0.5f)} : def.pose.rotation;
    bench_require(nd_body_create(s->world, &def, &s->parts[s->part_count++], &bench_error));
    nd_shape_release(def.settings.shape);
}

static nd_pose pose_of(const simulation *s, int part) {
    nd_body_state state;
    bench_require(nd_body_get_state(s->world, s->parts[part], &state, &bench_error));
    return state.pose;
}

// A motor with no speed is friction, in every release.
static void add_joint(void *opaque, const bench_joint *joint) {
    simulation *s = opaque;
    nd_vec3 axis = {joint->axis[0], joint->axis[1], joint->axis[2]};
    nd_joint_def def = nd_joint_defaults(joint->is_hinge ? ND_JOINT_HINGE : ND_JOINT_BALL);
    def.a = s->parts[joint->parts[0]];
    def.b = s->parts[joint->parts[1]];
    def.frame_a = nd_joint_frame(pose_of(s, joint->parts[0]), point_of(joint->anchor), axis);
    def.frame_b = nd_joint_frame(pose_of(s, joint->parts[1]), point_of(joint->anchor), axis);
    def.settings.limited = joint->high > 0;
    def.settings.low = joint->low;
    def.settings.high = joint->high;
    def.settings.motor_force = joint->friction;
    bench_require(nd_joint_create(s->world, &def, &(nd_joint){0}, &bench_error));
}

static void step(void *opaque) {
    bench_require(nd_world_step(((simulation *)opaque)->world, &bench_error));
}

static void read_pose(void *opaque, int part, double pose[7]) {
    nd_pose now = pose_of(opaque, part);
    nd_point p = now.position;
    nd_quat q = now.rotation;
    memcpy(pose, (double[]){p.x, p.y, p.z, q.x, q.y, q.z, q.w}, 7 * sizeof *pose);
}

static void destroy(void *opaque) {
    nd_world_destroy(((simulation *)opaque)->world);
    free(opaque);
}

const bench_joint_engine bench_nadir_joints = {"Nadir",   create, add_mesh,  add_part,
                                               add_joint, step,   read_pose, destroy};
