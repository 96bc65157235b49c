// The geometry of each type of joint, as Jacobian rows: what it locks, and what it leaves free.
#ifndef ND_JOINT_ROWS_H
#define ND_JOINT_ROWS_H

#include "scene.h"

// One coordinate of B relative to A, and its Jacobian. With linear velocities v and angular
// velocities w, the coordinate changes at the rate linear . (vB - vA) + angular_b . wB - angular_a
// . wA.
typedef struct nd_jacobian_row {
    nd_vec3 linear, angular_a, angular_b;
    float value; // The coordinate now, in metres or radians.
} nd_jacobian_row;

typedef struct nd_joint_rows {
    // Number of rows that are held at zero. The row after those is the joint's free coordinate, its
    // position.
    int locked_count;
    nd_jacobian_row rows[ND_MAX_LOCKED_ROWS + 1];
    nd_vec3 arm_b; // From B's centre to its anchor.
} nd_joint_rows;

// Builds a joint's rows. `centers` are the poses of the centres of mass of A and B. The first is
// not read if A is the world.
void nd_build_joint_rows(const nd_scene *scene, const nd_joint_record *joint,
                         const nd_pose centers[2], nd_joint_rows *out);

// Returns how fast a row's coordinate changes, for the velocities of A and B.
static inline float nd_row_speed(const nd_jacobian_row *row, nd_velocity a, nd_velocity b) {
    return nd_dot(row->linear, nd_sub(b.linear, a.linear)) +
           (nd_dot(row->angular_b, b.angular) - nd_dot(row->angular_a, a.angular));
}

#endif
