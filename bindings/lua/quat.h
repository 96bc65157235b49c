// The quat type: a rotation, as a unit quaternion of doubles that never changes.
#ifndef SCRIPT_QUAT_H
#define SCRIPT_QUAT_H

#include "vec3.h"

// Sets `quat` in the table on top of the stack.
void script_open_quat(lua_State *L);

void script_push_quat(lua_State *L, nd_quat value);
nd_quat script_check_quat(lua_State *L, int index, const char *name);

// `v` turned by `rotation`, or by its inverse.
nd_point script_rotate(nd_quat rotation, nd_point v, bool inverse);

// The pose in the world of one that is given in `frame`, and the reverse.
nd_pose script_pose_to_world(nd_pose frame, nd_pose local);
nd_pose script_pose_to_local(nd_pose frame, nd_pose pose);

#endif
