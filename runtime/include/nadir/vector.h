// Arithmetic on vectors, points, rotations and poses.
//
// These are ordinary functions, so they give the same bits on every machine whatever flags the
// caller is compiled with, and other languages can call them. nadir/nadir.h does not include this
// header, since a program may have helpers of its own with the same names.
#ifndef NADIR_VECTOR_H
#define NADIR_VECTOR_H

#include "nadir/values.h"

#ifdef __cplusplus
extern "C" {
#endif

nd_vec3 nd_vec3_add(nd_vec3 a, nd_vec3 b);
nd_vec3 nd_vec3_sub(nd_vec3 a, nd_vec3 b);
nd_vec3 nd_vec3_scale(nd_vec3 v, float factor);
float nd_vec3_dot(nd_vec3 a, nd_vec3 b);
nd_vec3 nd_vec3_cross(nd_vec3 a, nd_vec3 b);
float nd_vec3_length(nd_vec3 v);
// Returns `v` at length 1, or zero if it is too short to have a direction.
nd_vec3 nd_vec3_normalized(nd_vec3 v);
// Returns `a` for a `t` of 0, and `b` for 1.
nd_vec3 nd_vec3_lerp(nd_vec3 a, nd_vec3 b, float t);

// Returns a position moved by an offset.
nd_point nd_point_add(nd_point point, nd_vec3 offset);
// Returns the offset from `b` to `a`, which is precise however far both are from the origin.
nd_vec3 nd_point_sub(nd_point a, nd_point b);

nd_quat nd_quat_identity(void);
// Returns the rotation by `angle` radians about an axis, counter-clockwise as seen from its tip.
// The axis need not have length 1. If it is zero, the result is the identity.
nd_quat nd_quat_axis_angle(nd_vec3 axis, float angle);
// Returns the smallest rotation that turns the direction `from` into the direction `to`.
nd_quat nd_quat_between(nd_vec3 from, nd_vec3 to);
// Returns the rotation that turns -Z to `forward`, and +Y as near to `up` as it then can be.
nd_quat nd_quat_look(nd_vec3 forward, nd_vec3 up);
// Returns the rotation `b` followed by the rotation `a`.
nd_quat nd_quat_mul(nd_quat a, nd_quat b);
nd_quat nd_quat_invert(nd_quat q);
// Returns `q` at length 1, or the identity if it is zero.
nd_quat nd_quat_normalized(nd_quat q);
// Turns at a steady rate, the shorter way round, from `a` for a `t` of 0 to `b` for 1.
nd_quat nd_quat_slerp(nd_quat a, nd_quat b, float t);
nd_vec3 nd_quat_rotate(nd_quat q, nd_vec3 v);

// These take a position from a pose's local space to the world, and back.
nd_point nd_pose_to_world(nd_pose pose, nd_vec3 local);
nd_vec3 nd_pose_to_local(nd_pose pose, nd_point point);
// Writes the 4 x 4 matrix that takes a pose's local space to the world, column by column as OpenGL
// takes it. Positions come out relative to `origin`: pass the camera's, to stay precise far out.
void nd_pose_to_matrix(nd_pose pose, nd_point origin, float matrix[16]);

#ifdef __cplusplus
}
#endif

#endif
