// The quat type: a rotation, held as an immutable unit quaternion of doubles.
#ifndef SCRIPT_QUAT_H
#define SCRIPT_QUAT_H

#include "vec3.h"

void script_push_quat(lua_State *L, nd_quat value);

// Returns the quat at stack position `index`. `name` is what an error message calls the value.
nd_quat script_check_quat(lua_State *L, int index, const char *name);

// Returns `v` rotated by `rotation`, or by its inverse.
nd_point script_rotate(nd_quat rotation, nd_point v, bool inverse);

// These convert a pose from the local space of `frame` to world space, and back.
nd_pose script_pose_to_world(nd_pose frame, nd_pose local);
nd_pose script_pose_to_local(nd_pose frame, nd_pose pose);

#endif
