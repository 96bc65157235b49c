// Builds the Jacobian rows for each type of joint.
#include "joint_rows.h"

static const nd_vec3 world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// A joint's two frames in world axes.
typedef struct world_frames {
    nd_vec3 arms[2]; // From each centre to its anchor.
    nd_quat frames[2];
    nd_vec3 separation; // From A's anchor to B's.
} world_frames;

static world_frames to_world_frames(const nd_scene *scene, const nd_joint_record *joint,
                                    const nd_pose centers[2]) {
    world_frames ends = {.frames = {joint->frames[0].rotation}};
    nd_point anchors[2] = {joint->frames[0].position};
    for (int side = joint->bodies[0] == ND_NONE; side < 2; side++) {
        nd_vec3 local = nd_sub(nd_to_vec3(joint->frames[side].position),
                               scene->bodies.items[joint->bodies[side]].local_center);
        ends.arms[side] = nd_rotate(centers[side].rotation, local);
        ends.frames[side] = nd_quat_multiply(centers[side].rotation, joint->frames[side].rotation);
        anchors[side] = nd_offset(centers[side].position, ends.arms[side]);
    }
    ends.separation = nd_displacement(anchors[0], anchors[1]);
    return ends;
}

// The row for the separation of the anchors along a direction. Both bodies are pushed at B's
// anchor. That is correct for a direction that rotates with A, and conserves angular momentum when
// the joint is stretched.
static nd_jacobian_row linear_row(const world_frames *ends, nd_vec3 direction) {
    return (nd_jacobian_row){
        direction, nd_cross(nd_add(ends->arms[0], ends->separation), direction),
        nd_cross(ends->arms[1], direction), nd_dot(ends->separation, direction)};
}

static nd_jacobian_row angular_row(nd_vec3 axis, float value) {
    return (nd_jacobian_row){ND_ZERO, axis, axis, value};
}

static void lock(nd_joint_rows *out, nd_jacobian_row row) {
    out->rows[out->locked_count++] = row;
}

static void lock_anchors(const world_frames *ends, nd_joint_rows *out) {
    for (int i = 0; i < 3; i++) {
        lock(out, linear_row(ends, world_axes[i]));
    }
}

// Locks all relative rotation. The error is the small-angle rotation vector between the frames.
static void lock_frames(const world_frames *ends, nd_joint_rows *out) {
    nd_quat error = nd_quat_multiply(ends->frames[1], nd_quat_inverse(ends->frames[0]));
    nd_vec3 turn = nd_scale((nd_vec3){error.x, error.y, error.z}, error.w < 0 ? -2 : 2);
    for (int i = 0; i < 3; i++) {
        lock(out, angular_row(world_axes[i], nd_component(turn, i)));
    }
}

// The angle wraps round opposite the middle of the limits, so that passing one limit is never
// mistaken for passing the other.
static float hinge_angle(const world_frames *ends, const nd_joint_settings *settings) {
    nd_quat turn = nd_quat_multiply(nd_quat_inverse(ends->frames[0]), ends->frames[1]);
    double middle = settings->limited ? (settings->low + settings->high) / 2 : 0;
    return (float)(middle + remainder(2 * nd_atan2(turn.x, turn.w) - middle, 2 * ND_PI));
}

void nd_build_joint_rows(const nd_scene *scene, const nd_joint_record *joint,
                         const nd_pose centers[2], nd_joint_rows *out) {
    const nd_joint_settings *settings = &joint->settings;
    world_frames ends = to_world_frames(scene, joint, centers);
    nd_mat3 a = nd_matrix(ends.frames[0]);
    nd_vec3 axis_b = nd_rotate(ends.frames[1], world_axes[0]), tilt = nd_cross(a.x, axis_b);
    nd_jacobian_row position = {0};
    out->locked_count = 0;
    out->arm_b = ends.arms[1];
    switch (joint->type) {
    case ND_JOINT_FIXED:
        lock_anchors(&ends, out);
        lock_frames(&ends, out);
        break;
    case ND_JOINT_BALL:
        lock_anchors(&ends, out);
        position = angular_row(nd_normalize_or(tilt, a.y),
                               (float)nd_atan2(nd_length(tilt), nd_dot(a.x, axis_b)));
        break;
    case ND_JOINT_HINGE:
        lock_anchors(&ends, out);
        lock(out, angular_row(a.y, nd_dot(tilt, a.y)));
        lock(out, angular_row(a.z, nd_dot(tilt, a.z)));
        position = angular_row(a.x, hinge_angle(&ends, settings));
        break;
    case ND_JOINT_SLIDER:
        lock(out, linear_row(&ends, a.y));
        lock(out, linear_row(&ends, a.z));
        lock_frames(&ends, out);
        position = linear_row(&ends, a.x);
        break;
    case ND_JOINT_DISTANCE:
        position = linear_row(&ends, nd_normalize_or(ends.separation, a.x));
        if (!settings->limited && settings->motor_force == 0 && settings->spring_frequency == 0) {
            lock(out, position);
            out->rows[0].value -= settings->length;
        }
        break;
    }
    out->rows[out->locked_count] = position;
}
