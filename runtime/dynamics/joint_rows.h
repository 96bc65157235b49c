// The geometry of each type of joint: what it holds fixed and what it leaves free, as Jacobian
// rows.
#ifndef ND_JOINT_ROWS_H
#define ND_JOINT_ROWS_H

#include "scene.h"

// One measure of how B lies against A. It changes at the rate
// linear . (vB - vA) + turn_b . wB - turn_a . wA.
typedef struct nd_jacobian_row {
    nd_vec3 linear, turn_a, turn_b;
    float value;
} nd_jacobian_row;

typedef struct nd_joint_rows {
    int locks; // Rows whose value is to be zero. The one after them is the joint's position.
    nd_jacobian_row rows[ND_MAX_LOCKED_ROWS + 1];
    nd_vec3 arm_b; // From B's centre to its anchor.
} nd_joint_rows;

// `centers` are the poses of the two centres of mass. The first is not read for the world.
void nd_build_joint_rows(const nd_scene *scene, const nd_joint_record *joint,
                         const nd_pose centers[2], nd_joint_rows *out);

static inline float nd_row_speed(const nd_jacobian_row *row, nd_velocity a, nd_velocity b) {
    return nd_dot(row->linear, nd_sub(b.linear, a.linear)) +
           (nd_dot(row->turn_b, b.angular) - nd_dot(row->turn_a, a.angular));
}

#endif
