// Describing a model's rest pose, from which the Lua library fits a ragdoll to its bones.
#ifndef SCRIPT_REST_POSE_H
#define SCRIPT_REST_POSE_H

#include "context.h"

void script_open_rest_pose(lua_State *L);

#endif
