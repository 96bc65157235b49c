// Creating a body from a table of fields, and updating it on a reload. See declaration.h.
#ifndef SCRIPT_BODY_DEF_H
#define SCRIPT_BODY_DEF_H

#include "context.h"
#include "nadir/body_properties.h"

#include <stddef.h>

// Whether a row of nd_body_properties is `visual`, which in Lua may also be a model.
static inline bool script_is_visual_row(const nd_body_property *property) {
    return property->offset == offsetof(nd_body_settings, visual);
}

// If the value at stack position `index` is a body's declaration, sets `*pose` to the pose that the
// body was declared with, and returns true. Otherwise it leaves `*pose` unchanged.
bool script_get_declaration_pose(lua_State *L, int index, nd_pose *pose);

// Raises unless the value at stack position `index` can be a body's data: a table, or nil.
void script_check_body_data(lua_State *L, int index);

// Checks the field "data" of the table at stack position `table`, and pushes it or nil.
void script_push_data_field(lua_State *L, int table);

#endif
