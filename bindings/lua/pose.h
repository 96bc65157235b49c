// Poses, as scripts read and write them.
#ifndef SCRIPT_POSE_H
#define SCRIPT_POSE_H

#include "handles.h"

// Returns the pose that a script sees for a body. That is its current pose, except in two cases: a
// camera or a `draw` function sees the interpolated pose, and a `build` that is running again sees
// the declared one (see rebuilding.h).
nd_pose script_body_pose(lua_State *L, const script_body *body);

// Reads the fields `position` and `rotation` of the table at stack position `table` into `pose`. A
// field that is nil leaves its part of `pose` unchanged. The values that are read stay on the
// stack.
void script_read_pose(lua_State *L, int table, nd_pose *pose);

#endif
