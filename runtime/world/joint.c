// The public API for joints.
#include "checks.h"
#include "joint_graph.h"
#include "joint_rows.h"

#define MAX_SPRING_FREQUENCY 1e4
#define MAX_SPRING_DAMPING 1e3

nd_joint_def nd_joint_defaults(nd_joint_type type) {
    return (nd_joint_def){
        type, .frame_a.rotation = ND_IDENTITY, .frame_b.rotation = ND_IDENTITY,
        .settings = {.spring_damping = 1, .break_force = INFINITY, .break_torque = INFINITY}};
}

nd_pose nd_joint_frame(nd_pose pose, nd_point anchor, nd_vec3 axis) {
    // The shortest rotation from X to the axis. To -X there is no single shortest one, so a half
    // turn about Y is used.
    nd_quat turn =
        axis.x > -0.999999f ? (nd_quat){0, -axis.z, axis.y, 1 + axis.x} : (nd_quat){0, 1, 0, 0};
    return (nd_pose){nd_to_local(&pose, anchor),
                     nd_quat_multiply(nd_quat_inverse(pose.rotation), nd_quat_normalize(turn))};
}

static bool check_limits(nd_joint_type type, const nd_joint_settings *settings, nd_error *error) {
    double max_position = type == ND_JOINT_BALL || type == ND_JOINT_HINGE ? ND_PI : ND_MAX_SIZE;
    if (settings->limited && type == ND_JOINT_BALL && settings->low != 0) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a ball joint's limits are a cone, so the lower must be 0, got %g",
                       settings->low);
    }
    return !settings->limited ||
           (nd_check_range("the lower limit", settings->low,
                           type == ND_JOINT_DISTANCE ? 0 : -max_position, max_position, error) &&
            nd_check_range("the upper limit", settings->high, settings->low, max_position, error));
}

static bool check_settings(nd_joint_type type, const nd_joint_settings *settings, nd_error *error) {
    bool driven = settings->motor_force != 0 || settings->spring_frequency != 0;
    if ((type == ND_JOINT_FIXED && (driven || settings->limited)) ||
        (type == ND_JOINT_BALL && driven)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       type == ND_JOINT_FIXED ? "a fixed joint has no limits, motor or spring"
                                              : "a ball joint has no motor or spring: use hinges");
    }
    return check_limits(type, settings, error) &&
           nd_check_range("the motor's speed", settings->motor_speed, -ND_MAX_SPEED, ND_MAX_SPEED,
                          error) &&
           nd_check_range("the motor's force", settings->motor_force, 0, ND_MAX_FORCE, error) &&
           nd_check_range("the spring's frequency", settings->spring_frequency, 0,
                          MAX_SPRING_FREQUENCY, error) &&
           nd_check_range("the spring's damping", settings->spring_damping, 0, MAX_SPRING_DAMPING,
                          error) &&
           nd_check_range("the spring's target", settings->spring_target, -ND_MAX_SIZE, ND_MAX_SIZE,
                          error) &&
           nd_check_range("length", settings->length, 0, ND_MAX_SIZE, error) &&
           nd_check_range("break_force", settings->break_force, 0, INFINITY, error) &&
           nd_check_range("break_torque", settings->break_torque, 0, INFINITY, error);
}

static bool check_bodies_and_frames(const nd_world *world, nd_joint_def *def, nd_error *error) {
    if ((def->a.generation != 0 && !nd_find_body(world, def->a, error)) ||
        !nd_find_body(world, def->b, error)) {
        return false;
    }
    if (def->a.generation == def->b.generation) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a body cannot be joined to itself");
    }
    return nd_check_pose(&def->frame_a, error) && nd_check_pose(&def->frame_b, error) &&
           nd_check_point("the anchor, from the body,", def->frame_b.position, ND_MAX_SIZE,
                          error) &&
           (def->a.generation == 0 || nd_check_point("the anchor, from the body,",
                                                     def->frame_a.position, ND_MAX_SIZE, error));
}

bool nd_joint_create(nd_world *world, const nd_joint_def *def, nd_joint *joint, nd_error *error) {
    nd_joint_def checked = *def;
    if (!nd_check_range("type", def->type, ND_JOINT_FIXED, ND_JOINT_DISTANCE, error) ||
        !check_bodies_and_frames(world, &checked, error) ||
        !check_settings(def->type, &def->settings, error) ||
        !nd_check_limit("joints", world->state.scene.totals.joints, ND_MAX_JOINTS, error)) {
        return false;
    }
    if (!nd_reserve(&world->state.scene.joints, world->state.scene.totals.joints + 1)) {
        return nd_out_of_memory(error);
    }
    uint32_t generation = nd_take_generation(world, error);
    if (generation != 0) {
        *joint = (nd_joint){nd_add_joint(&world->state.scene, &checked, generation), generation};
    }
    return generation != 0;
}

static nd_joint_record *find_joint(const nd_world *world, nd_joint joint, nd_error *error) {
    if (joint.generation != 0 && joint.index < world->state.scene.joints.count &&
        world->state.scene.joints.items[joint.index].generation == joint.generation) {
        return &world->state.scene.joints.items[joint.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the joint has been destroyed");
    return NULL;
}

bool nd_joint_destroy(nd_world *world, nd_joint joint, nd_error *error) {
    if (!find_joint(world, joint, error)) {
        return false;
    }
    nd_remove_joint(&world->state.scene, joint.index);
    return true;
}

bool nd_joint_get_def(const nd_world *world, nd_joint joint, nd_joint_def *def, nd_error *error) {
    const nd_joint_record *record = find_joint(world, joint, error);
    if (record) {
        *def = (nd_joint_def){record->type,
                              nd_handle_of(&world->state.scene, record->bodies[0]),
                              nd_handle_of(&world->state.scene, record->bodies[1]),
                              record->frames[0],
                              record->frames[1],
                              record->settings};
    }
    return record != NULL;
}

static bool same_settings(const nd_joint_settings *a, const nd_joint_settings *b) {
    return a->limited == b->limited && a->low == b->low && a->high == b->high &&
           a->motor_speed == b->motor_speed && a->motor_force == b->motor_force &&
           a->spring_frequency == b->spring_frequency && a->spring_damping == b->spring_damping &&
           a->spring_target == b->spring_target && a->length == b->length &&
           a->break_force == b->break_force && a->break_torque == b->break_torque &&
           a->collide == b->collide;
}

bool nd_joint_set_settings(nd_world *world, nd_joint joint, const nd_joint_settings *settings,
                           nd_error *error) {
    nd_joint_record *record = find_joint(world, joint, error);
    if (!record || !check_settings(record->type, settings, error)) {
        return false;
    }
    const nd_joint_settings *old = &record->settings;
    if (same_settings(old, settings)) {
        return true;
    }
    // When a limit, a motor or a spring is switched, the saved impulses are dropped. One that no
    // row solves any more would go on being applied for ever.
    if (old->limited != settings->limited ||
        (old->motor_force > 0) != (settings->motor_force > 0) ||
        (old->spring_frequency > 0) != (settings->spring_frequency > 0)) {
        memset(record->impulses, 0, sizeof record->impulses);
    }
    record->settings = *settings;
    nd_wake_joint_bodies(&world->state.scene, joint.index);
    return true;
}

bool nd_joint_get_state(const nd_world *world, nd_joint joint, nd_joint_state *state,
                        nd_error *error) {
    const nd_joint_record *record = find_joint(world, joint, error);
    if (!record) {
        return false;
    }
    nd_pose centers[2] = {0};
    nd_velocity velocities[2] = {0};
    for (int side = record->bodies[0] == ND_NONE; side < 2; side++) {
        centers[side] = world->state.scene.bodies.items[record->bodies[side]].pose;
        velocities[side] = world->state.scene.bodies.items[record->bodies[side]].velocity;
    }
    nd_joint_rows rows;
    nd_build_joint_rows(&world->state.scene, record, centers, &rows);
    const nd_jacobian_row *position = &rows.rows[rows.locked_count];
    *state = (nd_joint_state){position->value, nd_row_speed(position, velocities[0], velocities[1]),
                              record->force, record->torque};
    return true;
}
