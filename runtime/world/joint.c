// The public API for joints.
#include "checks.h"
#include "joint_graph.h"
#include "joint_layout.h"
#include "joint_state.h"

#define MAX_SPRING_FREQUENCY 1e4
#define MAX_SPRING_DAMPING 1e3

nd_joint_def nd_joint_defaults(nd_joint_type type) {
    nd_joint_def def = {type, .frame_a.rotation = ND_IDENTITY, .frame_b.rotation = ND_IDENTITY,
                        .settings = {.spring_damping = 1,
                                     .break_force = INFINITY,
                                     .break_torque = INFINITY,
                                     .target_rotation = ND_IDENTITY,
                                     .steer_force = INFINITY}};
    for (int i = 0; i < ND_JOINT_AXES; i++) {
        def.settings.axes[i] = (nd_joint_axis){.locked = true, .spring_damping = 1};
    }
    return def;
}

nd_pose nd_joint_frame(nd_pose pose, nd_point anchor, nd_vec3 axis) {
    return (nd_pose){nd_to_local(&pose, anchor),
                     nd_quat_multiply(nd_quat_inverse(pose.rotation), nd_rotation_from_x(axis))};
}

nd_pose nd_joint_frame_with_up(nd_pose pose, nd_point anchor, nd_vec3 axis, nd_vec3 up) {
    nd_pose frame = nd_joint_frame(pose, anchor, axis);
    nd_vec3 local = nd_unrotate(frame.rotation, nd_unrotate(pose.rotation, up));
    nd_quat roll =
        nd_quat_add_rotation(ND_IDENTITY, (nd_vec3){(float)nd_atan2(local.z, local.y), 0, 0});
    frame.rotation = nd_quat_multiply(frame.rotation, roll);
    return frame;
}

// Checks one axis, whose limits must lie from `least` to `most`.
static bool check_axis(const nd_joint_axis *axis, double least, double most, nd_error *error) {
    if (axis->spring_frequency != 0 && (axis->spring_stiffness != 0 || axis->spring_damper != 0)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a spring has either a spring_frequency, or a spring_stiffness and a "
                       "spring_damper: set the other kind to 0 first");
    }
    return (!axis->limited ||
            (nd_check_range("the lower limit", axis->low, least, most, error) &&
             nd_check_range("the upper limit", axis->high, axis->low, most, error))) &&
           nd_check_range("the motor's speed", axis->motor_speed, -ND_MAX_SPEED, ND_MAX_SPEED,
                          error) &&
           nd_check_range("the motor's force", axis->motor_force, 0, ND_MAX_FORCE, error) &&
           nd_check_range("the spring's frequency", axis->spring_frequency, 0, MAX_SPRING_FREQUENCY,
                          error) &&
           nd_check_range("the spring's damping", axis->spring_damping, 0, MAX_SPRING_DAMPING,
                          error) &&
           nd_check_range("the spring's target", axis->spring_target, -ND_MAX_SIZE, ND_MAX_SIZE,
                          error) &&
           nd_check_range("spring_stiffness", axis->spring_stiffness, 0, ND_MAX_FORCE, error) &&
           nd_check_range("spring_damper", axis->spring_damper, 0, ND_MAX_FORCE, error) &&
           nd_check_range("friction", axis->friction, 0, ND_MAX_FORCE, error);
}

// Checks the settings that act on a joint's position.
static bool check_main_axis(nd_joint_type type, const nd_joint_settings *settings,
                            nd_error *error) {
    nd_joint_axis axis = nd_main_axis(settings);
    bool used = axis.limited || axis.motor_force != 0 || axis.spring_frequency != 0 ||
                axis.spring_stiffness != 0 || axis.spring_damper != 0 || axis.friction != 0;
    if (used && (type == ND_JOINT_FIXED || type == ND_JOINT_SIX_DOF)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       type == ND_JOINT_FIXED
                           ? "a fixed joint has no limits, motor, spring or friction"
                           : "a six_dof joint has its limits, motors, springs and friction on its "
                             "axes, such as linear_x");
    }
    if (axis.limited && type == ND_JOINT_BALL && axis.low != 0) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a ball joint's limits are a cone, so the lower must be 0, got %g",
                       axis.low);
    }
    double most = type == ND_JOINT_BALL ? (float)ND_PI : ND_MAX_SIZE;
    return check_axis(&axis, type == ND_JOINT_DISTANCE ? 0 : -most, most, error);
}

// Checks a ball joint's own settings, and normalises its target.
static bool check_ball(nd_joint_settings *settings, nd_error *error) {
    const float half_turn = (float)ND_PI;
    nd_pose target = {.rotation = settings->target_rotation};
    target.rotation =
        nd_quat_dot(target.rotation, target.rotation) == 0 ? ND_IDENTITY : target.rotation;
    bool sound = nd_check_pose(&target, error) &&
                 nd_check_vector("cone_axis", settings->cone_axis, ND_MAX_SIZE, error);
    settings->target_rotation = target.rotation;
    return sound && (!settings->twist_limited ||
                     (nd_check_range("the lower twist limit", settings->twist_low, -half_turn,
                                     half_turn, error) &&
                      nd_check_range("the upper twist limit", settings->twist_high,
                                     settings->twist_low, half_turn, error)));
}

static bool check_settings(nd_joint_type type, nd_joint_settings *settings, nd_error *error) {
    for (int i = 0; type == ND_JOINT_SIX_DOF && i < ND_JOINT_AXES; i++) {
        if (!check_axis(&settings->axes[i], -ND_MAX_SIZE, ND_MAX_SIZE, error)) {
            return false;
        }
    }
    return check_main_axis(type, settings, error) &&
           (type != ND_JOINT_BALL || check_ball(settings, error)) &&
           nd_check_range("steer", settings->steer, -(float)ND_PI, (float)ND_PI, error) &&
           nd_check_range("steer_force", settings->steer_force, 0, INFINITY, error) &&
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
    if (!nd_check_range("type", def->type, ND_JOINT_FIXED, ND_JOINT_WHEEL, error) ||
        !check_bodies_and_frames(world, &checked, error) ||
        !check_settings(def->type, &checked.settings, error) ||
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
        *def = (nd_joint_def){record->layout.type,
                              nd_handle_of(&world->state.scene, record->bodies[0]),
                              nd_handle_of(&world->state.scene, record->bodies[1]),
                              record->frames[0],
                              record->frames[1],
                              record->settings};
    }
    return record != NULL;
}

static bool same_axis(nd_joint_axis a, nd_joint_axis b) {
    return a.locked == b.locked && a.limited == b.limited && a.low == b.low && a.high == b.high &&
           a.motor_speed == b.motor_speed && a.motor_force == b.motor_force &&
           a.spring_frequency == b.spring_frequency && a.spring_damping == b.spring_damping &&
           a.spring_target == b.spring_target && a.spring_stiffness == b.spring_stiffness &&
           a.spring_damper == b.spring_damper && a.friction == b.friction;
}

static bool same_settings(const nd_joint_settings *a, const nd_joint_settings *b) {
    nd_quat p = a->target_rotation, q = b->target_rotation;
    bool same = same_axis(nd_main_axis(a), nd_main_axis(b)) && a->length == b->length &&
                a->break_force == b->break_force && a->break_torque == b->break_torque &&
                a->collide == b->collide && a->twist_limited == b->twist_limited &&
                a->twist_low == b->twist_low && a->twist_high == b->twist_high && p.x == q.x &&
                p.y == q.y && p.z == q.z && p.w == q.w && a->steer == b->steer &&
                a->steer_force == b->steer_force && nd_is_zero(nd_sub(a->cone_axis, b->cone_axis));
    for (int i = 0; same && i < ND_JOINT_AXES; i++) {
        same = same_axis(a->axes[i], b->axes[i]);
    }
    return same;
}

bool nd_joint_set_settings(nd_world *world, nd_joint joint, const nd_joint_settings *settings,
                           nd_error *error) {
    nd_joint_record *record = find_joint(world, joint, error);
    nd_joint_settings checked = *settings;
    if (!record || !check_settings(record->layout.type, &checked, error)) {
        return false;
    }
    if (!same_settings(&record->settings, &checked)) {
        nd_store_joint_settings(record, record->layout.type, &checked);
        nd_wake_joint_bodies(&world->state.scene, joint.index);
    }
    return true;
}

bool nd_joint_get_state(const nd_world *world, nd_joint joint, nd_joint_state *state,
                        nd_error *error) {
    const nd_joint_record *record = find_joint(world, joint, error);
    if (record) {
        *state = nd_measure_joint(&world->state.scene, record);
    }
    return record != NULL;
}
