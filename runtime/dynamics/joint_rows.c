// The rows of each type of joint.
#include "joint_rows.h"

static const nd_vec3 world_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct layout {
    nd_vec3 arms[2]; // From each centre to its anchor.
    nd_quat frames[2];
    nd_vec3 apart; // From A's anchor to B's.
} layout;

static layout lay_out(const nd_scene *scene, const nd_joint_record *joint,
                      const nd_pose centers[2]) {
    layout l = {.frames = {joint->frames[0].rotation}};
    nd_point anchors[2] = {joint->frames[0].position};
    for (int side = joint->bodies[0] == ND_NONE; side < 2; side++) {
        nd_vec3 local = nd_sub(nd_round_point(joint->frames[side].position),
                               scene->bodies.items[joint->bodies[side]].local_center);
        l.arms[side] = nd_rotate(centers[side].rotation, local);
        l.frames[side] = nd_quat_multiply(centers[side].rotation, joint->frames[side].rotation);
        anchors[side] = nd_offset(centers[side].position, l.arms[side]);
    }
    l.apart = nd_between(anchors[0], anchors[1]);
    return l;
}

// How far apart the anchors are along a direction. Both bodies are pushed at B's anchor, which is
// right for a direction that turns with A, and keeps angular momentum when a joint is stretched.
static nd_jacobian_row offset_along(const layout *l, nd_vec3 direction) {
    return (nd_jacobian_row){direction, nd_cross(nd_add(l->arms[0], l->apart), direction),
                             nd_cross(l->arms[1], direction), nd_dot(l->apart, direction)};
}

static nd_jacobian_row turn_about(nd_vec3 axis, float value) {
    return (nd_jacobian_row){ND_ZERO, axis, axis, value};
}

static void lock(nd_joint_rows *out, nd_jacobian_row row) {
    out->rows[out->locks++] = row;
}

static void lock_anchors(const layout *l, nd_joint_rows *out) {
    for (int i = 0; i < 3; i++) {
        lock(out, offset_along(l, world_axes[i]));
    }
}

static void lock_frames(const layout *l, nd_joint_rows *out) {
    nd_quat error = nd_quat_multiply(l->frames[1], nd_quat_inverse(l->frames[0]));
    nd_vec3 turn = nd_scale((nd_vec3){error.x, error.y, error.z}, error.w < 0 ? -2 : 2);
    for (int i = 0; i < 3; i++) {
        lock(out, turn_about(world_axes[i], nd_component(turn, i)));
    }
}

// The angle wraps opposite the middle of the limits, so that passing one is never taken for the
// other.
static float hinge_angle(const layout *l, const nd_joint_settings *settings) {
    nd_quat turn = nd_quat_multiply(nd_quat_inverse(l->frames[0]), l->frames[1]);
    double middle = settings->limited ? (settings->low + settings->high) / 2 : 0;
    return (float)(middle + remainder(2 * nd_atan2(turn.x, turn.w) - middle, 2 * ND_PI));
}

void nd_build_joint_rows(const nd_scene *scene, const nd_joint_record *joint,
                         const nd_pose centers[2], nd_joint_rows *out) {
    const nd_joint_settings *settings = &joint->settings;
    layout l = lay_out(scene, joint, centers);
    nd_mat3 a = nd_matrix(l.frames[0]);
    nd_vec3 axis_b = nd_rotate(l.frames[1], world_axes[0]), tilt = nd_cross(a.x, axis_b);
    nd_jacobian_row position = {0};
    out->locks = 0;
    out->arm_b = l.arms[1];
    switch (joint->type) {
    case ND_JOINT_FIXED:
        lock_anchors(&l, out);
        lock_frames(&l, out);
        break;
    case ND_JOINT_BALL:
        lock_anchors(&l, out);
        position = turn_about(nd_normalize_or(tilt, a.y),
                              (float)nd_atan2(nd_length(tilt), nd_dot(a.x, axis_b)));
        break;
    case ND_JOINT_HINGE:
        lock_anchors(&l, out);
        lock(out, turn_about(a.y, nd_dot(tilt, a.y)));
        lock(out, turn_about(a.z, nd_dot(tilt, a.z)));
        position = turn_about(a.x, hinge_angle(&l, settings));
        break;
    case ND_JOINT_SLIDER:
        lock(out, offset_along(&l, a.y));
        lock(out, offset_along(&l, a.z));
        lock_frames(&l, out);
        position = offset_along(&l, a.x);
        break;
    case ND_JOINT_DISTANCE:
        position = offset_along(&l, nd_normalize_or(l.apart, a.x));
        if (!settings->limited && settings->motor_force == 0 && settings->spring_frequency == 0) {
            lock(out, position);
            out->rows[0].value -= settings->length;
        }
        break;
    }
    out->rows[out->locks] = position;
}
