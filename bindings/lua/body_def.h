// Creating a body from a table of fields, and updating it on a reload. See declaration.h.
#ifndef SCRIPT_BODY_DEF_H
#define SCRIPT_BODY_DEF_H

#include "context.h"

// If the value at stack position `index` is a body's declaration, sets `*pose` to the pose that the
// body was declared with, and returns true. Otherwise it leaves `*pose` unchanged.
bool script_get_declaration_pose(lua_State *L, int index, nd_pose *pose);

#endif
