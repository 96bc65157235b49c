// The public API for vectors and rotations, on the simulation's own maths.
#include "nadir/vector.h"

#include "maths.h"

#include <string.h>

// Two unit vectors count as parallel if their cross product is shorter than this. That is an angle
// in radians, below which the product's direction is mostly a float's rounding.
#define PARALLEL_SINE 1e-6f

nd_vec3 nd_vec3_add(nd_vec3 a, nd_vec3 b) {
    return nd_add(a, b);
}

nd_vec3 nd_vec3_sub(nd_vec3 a, nd_vec3 b) {
    return nd_sub(a, b);
}

nd_vec3 nd_vec3_scale(nd_vec3 v, float factor) {
    return nd_scale(v, factor);
}

float nd_vec3_dot(nd_vec3 a, nd_vec3 b) {
    return nd_dot(a, b);
}

nd_vec3 nd_vec3_cross(nd_vec3 a, nd_vec3 b) {
    return nd_cross(a, b);
}

float nd_vec3_length(nd_vec3 v) {
    return nd_length(v);
}

nd_vec3 nd_vec3_normalized(nd_vec3 v) {
    return nd_normalize_or(v, ND_ZERO);
}

nd_vec3 nd_vec3_lerp(nd_vec3 a, nd_vec3 b, float t) {
    return nd_lerp(a, b, t);
}

nd_point nd_point_add(nd_point point, nd_vec3 offset) {
    return nd_offset(point, offset);
}

nd_vec3 nd_point_sub(nd_point a, nd_point b) {
    return nd_displacement(b, a);
}

nd_quat nd_quat_identity(void) {
    return ND_IDENTITY;
}

static nd_quat turn_about(nd_vec3 axis, double angle) {
    double sine, cosine;
    nd_sin_cos(angle / 2, &sine, &cosine);
    nd_vec3 unit = nd_vec3_normalized(axis), v = nd_scale(unit, (float)sine);
    return nd_is_zero(unit) ? ND_IDENTITY : (nd_quat){v.x, v.y, v.z, (float)cosine};
}

nd_quat nd_quat_axis_angle(nd_vec3 axis, float angle) {
    return turn_about(axis, angle);
}

nd_quat nd_quat_between(nd_vec3 from, nd_vec3 to) {
    from = nd_vec3_normalized(from);
    to = nd_vec3_normalized(to);
    // For nearly opposite directions, from x to is mostly rounding. Their sum is exact then.
    nd_vec3 axis = nd_cross(from, nd_add(from, to));
    float sine = nd_length(axis), cosine = nd_dot(from, to);
    if (sine < PARALLEL_SINE || nd_is_zero(to)) {
        return cosine < 0 ? turn_about(nd_perpendicular(from), ND_PI) : ND_IDENTITY;
    }
    return turn_about(axis, nd_atan2(sine, cosine));
}

// Turns -Z to `forward`, and then rolls about that.
nd_quat nd_quat_look(nd_vec3 forward, nd_vec3 up) {
    const nd_vec3 ahead = {0, 0, -1};
    forward = nd_normalize_or(forward, ahead);
    nd_quat aim = nd_quat_between(ahead, forward);
    nd_vec3 local_up = nd_unrotate(aim, nd_vec3_normalized(up));
    if (fabsf(local_up.x) + fabsf(local_up.y) < PARALLEL_SINE) {
        return aim;
    }
    return nd_quat_mul(aim, turn_about(ahead, nd_atan2(local_up.x, local_up.y)));
}

nd_quat nd_quat_mul(nd_quat a, nd_quat b) {
    return nd_quat_normalized(nd_quat_multiply(a, b));
}

nd_quat nd_quat_invert(nd_quat q) {
    return nd_quat_inverse(q);
}

nd_quat nd_quat_normalized(nd_quat q) {
    return nd_quat_dot(q, q) == 0 ? ND_IDENTITY : nd_quat_normalize(q);
}

nd_quat nd_quat_slerp(nd_quat a, nd_quat b, float t) {
    return nd_quat_add_rotation(a, nd_scale(nd_quat_difference(a, b), t));
}

nd_vec3 nd_quat_rotate(nd_quat q, nd_vec3 v) {
    return nd_rotate(q, v);
}

nd_point nd_pose_to_world(nd_pose pose, nd_vec3 local) {
    return nd_offset(pose.position, nd_rotate(pose.rotation, local));
}

nd_vec3 nd_pose_to_local(nd_pose pose, nd_point point) {
    return nd_unrotate(pose.rotation, nd_displacement(pose.position, point));
}

void nd_pose_to_matrix(nd_pose pose, nd_point origin, float matrix[16]) {
    nd_mat3 m = nd_matrix(pose.rotation);
    nd_vec3 at = nd_displacement(origin, pose.position);
    const float columns[4][4] = {{m.x.x, m.x.y, m.x.z, 0},
                                 {m.y.x, m.y.y, m.y.z, 0},
                                 {m.z.x, m.z.y, m.z.z, 0},
                                 {at.x, at.y, at.z, 1}};
    memcpy(matrix, columns, sizeof columns);
}
