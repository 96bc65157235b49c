// The coordinates by which each type of joint measures B against A, and their Jacobians, for each
// SIMD lane.
//
// Translation is along the axes of A's frame, or the world's if all three are locked. A distance
// joint has its length and two directions across it instead. Rotation is by Euler angles, except
// for a ball joint, which has a twist and a swing.
#ifndef ND_JOINT_GEOMETRY_H
#define ND_JOINT_GEOMETRY_H

#include "joint_layout.h"
#include "lane_maths.h"

// Near a singular pose, an angle's Jacobian is kept to about the inverse of this.
#define MIN_JACOBIAN_COSINE 0.1f

// What does not change about a joint during a tick. Index 0 is A, and 1 is B. A body that does not
// move in the tick counts as unrotated and centred on its anchor.
typedef struct lane_anchors {
    nd_lane3 arms[2];       // From each centre of mass to its anchor, in the body's axes.
    nd_lane_quat frames[2]; // Each frame's rotation, in the body's axes.
    nd_lane_quat cone;      // For a ball joint: the frame of its cone, within A's.
    nd_lane3 offset;        // From A's centre to B's, when the tick began.
} lane_anchors;

// A joint's frames now, in world axes.
typedef struct lane_frames {
    nd_lane3 arms[2];
    nd_lane_quat frames[2];
    nd_lane3 separation; // From A's anchor to B's.
} lane_frames;

// A coordinate, and the direction along which it grows, or the axis about which it does.
typedef struct lane_coordinate {
    nd_lane3 direction;
    nd_lane value;
} lane_coordinate;

// Fills in one lane's anchors. `moves` tells which of the two bodies will be given a rotation and a
// displacement.
ND_INLINE void load_anchors(lane_anchors *anchors, int lane, const nd_scene *scene,
                            const nd_joint_record *joint, const bool moves[2]) {
    nd_point centers[2];
    for (int side = 0; side < 2; side++) {
        nd_pose frame = joint->frames[side];
        nd_vec3 arm = ND_ZERO;
        centers[side] = frame.position;
        if (joint->bodies[side] != ND_NONE) {
            const nd_rigid_body *body = &scene->bodies.items[joint->bodies[side]];
            arm = nd_sub(nd_to_vec3(frame.position), body->local_center);
            centers[side] = body->pose.position;
            if (!moves[side]) {
                centers[side] = nd_offset(centers[side], nd_rotate(body->pose.rotation, arm));
                frame.rotation = nd_quat_multiply(body->pose.rotation, frame.rotation);
                arm = ND_ZERO;
            }
        }
        nd_set_lane3(&anchors->arms[side], lane, arm);
        nd_set_lane_quat(&anchors->frames[side], lane, frame.rotation);
    }
    nd_set_lane_quat(&anchors->cone, lane, joint->cone);
    nd_set_lane3(&anchors->offset, lane, nd_displacement(centers[0], centers[1]));
}

// `travel` is how far B's centre has moved since the tick began, less how far A's has.
ND_INLINE lane_frames place_frames(const lane_anchors *anchors, nd_lane_quat rotation_a,
                                   nd_lane_quat rotation_b, nd_lane3 travel) {
    nd_lane3 arm_a = nd_rotate3(rotation_a, anchors->arms[0]),
             arm_b = nd_rotate3(rotation_b, anchors->arms[1]);
    return (lane_frames){{arm_a, arm_b},
                         {nd_lane_quat_multiply(rotation_a, anchors->frames[0]),
                          nd_lane_quat_multiply(rotation_b, anchors->frames[1])},
                         nd_add3(nd_add3(anchors->offset, travel), nd_sub3(arm_b, arm_a))};
}

// B's frame is A's, turned about A's axis i, then the middle axis j, then B's axis k. Each angle's
// Jacobian is perpendicular to the other two of those axes.
ND_INLINE void measure_euler_angles(const nd_lane3 *a, const nd_lane3 *b, int j,
                                    lane_coordinate *angles) {
    int i = (j + 2) % 3, k = (j + 1) % 3;
    nd_lane3 across = nd_cross3(b[k], a[i]), middle = nd_normalize_or3(across, a[j]);
    nd_lane cosine = nd_length3(across),
            scale = 1 / nd_lane_max(cosine, nd_lane_of(MIN_JACOBIAN_COSINE));
    angles[i] = (lane_coordinate){nd_scale3(nd_cross3(middle, b[k]), scale),
                                  nd_lane_atan2(-nd_dot3(a[j], b[k]), nd_dot3(a[k], b[k]))};
    angles[j] = (lane_coordinate){middle, nd_lane_atan2(nd_dot3(a[i], b[k]), cosine)};
    angles[k] = (lane_coordinate){nd_scale3(nd_cross3(a[i], middle), scale),
                                  nd_lane_atan2(-nd_dot3(a[i], b[j]), nd_dot3(a[i], b[i]))};
}

// The swing is the shortest rotation from the cone's axis to B's, and the twist is what remains.
ND_INLINE void measure_swing_and_twist(const lane_anchors *anchors, const lane_frames *now,
                                       nd_lane3 axis_b, lane_coordinate *coordinates) {
    nd_lane_quat cone = nd_lane_quat_multiply(now->frames[0], anchors->cone),
                 turn = nd_lane_quat_multiply(nd_lane_quat_inverse(cone), now->frames[1]);
    nd_lane_mat3 axes = nd_lane_matrix(cone);
    const nd_lane3 *a = axes.columns;
    nd_lane3 tilt = nd_cross3(a[0], axis_b);
    nd_lane cosine = nd_dot3(a[0], axis_b),
            scale = 1 / nd_lane_max(1 + cosine, nd_lane_of(MIN_JACOBIAN_COSINE));
    coordinates[ND_TWIST] = (lane_coordinate){nd_scale3(nd_add3(a[0], axis_b), scale),
                                              nd_lane_wrap(2 * nd_lane_atan2(turn.xyz.x, turn.w))};
    coordinates[ND_SWING] =
        (lane_coordinate){nd_normalize_or3(tilt, a[1]), nd_lane_atan2(nd_length3(tilt), cosine)};
    coordinates[ND_BALL_DRIVE] = (lane_coordinate){0};
}

// Measures a joint. Its angles are from -pi to pi, and are left out unless `with_angles`.
ND_INLINE void measure_joint(nd_joint_layout layout, const lane_anchors *anchors,
                             const lane_frames *now, bool with_angles,
                             lane_coordinate coordinates[ND_JOINT_AXES]) {
    nd_lane_mat3 a = nd_lane_matrix(now->frames[0]), axes = a;
    if (layout.type == ND_JOINT_DISTANCE) {
        axes = nd_axes_around(nd_normalize_or3(now->separation, a.columns[0]));
    } else if (layout.laws[0] & layout.laws[1] & layout.laws[2] & 1 << ND_LAW_LOCK) {
        axes = nd_lane_matrix((nd_lane_quat){.w = nd_lane_of(1)});
    }
    for (int i = 0; i < 3; i++) {
        coordinates[i] =
            (lane_coordinate){axes.columns[i], nd_dot3(axes.columns[i], now->separation)};
    }
    if (with_angles) {
        nd_lane_mat3 b = nd_lane_matrix(now->frames[1]);
        if (layout.type == ND_JOINT_BALL) {
            measure_swing_and_twist(anchors, now, b.columns[0], coordinates);
        } else {
            measure_euler_angles(a.columns, b.columns, layout.middle_axis,
                                 coordinates + ND_FIRST_ANGLE);
        }
    }
}

// Returns an angle's whole turns, given what they and the angle last were.
ND_INLINE nd_lane count_turns(nd_lane angle, nd_lane last_angle, nd_lane last_turns) {
    return last_turns + nd_lane_round((last_angle - angle) * (1 / ND_TURN));
}

// Returns the whole turns of an angle that has limits: see ND_WIDE_LIMITS.
ND_INLINE nd_lane turns_in_limits(nd_lane angle, nd_lane turns, nd_lane low, nd_lane high) {
    nd_mask narrow = (high - low < ND_WIDE_LIMITS) & (nd_lane_max(-low, high) <= ND_TURN / 2);
    return nd_select(narrow, count_turns(angle, 0.5f * (low + high), nd_lane_of(0)), turns);
}

// The length of an impulse. On a very heavy body, that can be too large to square in a float.
ND_INLINE nd_lane impulse_size(nd_lane3 impulse) {
    nd_lane largest = nd_lane_max(nd_lane_max(nd_lane_abs(impulse.x), nd_lane_abs(impulse.y)),
                                  nd_lane_abs(impulse.z));
    return largest * nd_length3(nd_scale3(impulse, nd_lane_inverse(largest)));
}

// Returns the acceleration of the end of an arm that turns steadily. It is eased off where the arm
// turns so far in a substep that a parabola no longer follows it.
ND_INLINE nd_lane3 centripetal(nd_lane3 spin, nd_lane3 arm, float substep) {
    return nd_scale3(nd_cross3(spin, nd_cross3(spin, arm)),
                     1 / (1 + 0.25f * substep * substep * nd_dot3(spin, spin)));
}

#endif
