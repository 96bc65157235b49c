// The methods of bodies and characters that pose a model's nodes, and read their poses.
#ifndef SCRIPT_POSE_NODE_H
#define SCRIPT_POSE_NODE_H

#include "context.h"

void script_open_pose_node(lua_State *L);

#endif
