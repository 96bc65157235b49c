// The shape type.
#ifndef SCRIPT_SHAPE_H
#define SCRIPT_SHAPE_H

#include "object.h"

// Sets the constructors in the table on top of the stack.
void script_open_shapes(lua_State *L);

// Pushes the one Lua value that stands for this shape.
void script_push_shape(lua_State *L, nd_shape *shape);

// The shape lives for as long as the value stays on the stack.
nd_shape *script_check_shape(lua_State *L, int index, const char *name);

#endif
