// The shape type.
#ifndef SCRIPT_SHAPE_H
#define SCRIPT_SHAPE_H

#include "object.h"

// Roughly what the core keeps for each triangle of a mesh.
#define SCRIPT_TRIANGLE_BYTES 150

// A heightfield's Lua value stands for all its forms, and holds the latest.
typedef struct script_shape {
    nd_shape *shape;
    uint64_t serial;
} script_shape;

// Each sets its constructors in the table on top of the stack.
void script_open_shape(lua_State *L);
void script_open_heightfield(lua_State *L);

// Pushes a value for a shape that is about to be made. It comes first, so that if it fails there is
// no shape to leak.
script_shape *script_new_shape(lua_State *L);
// Gives the value on top of the stack its shape, or raises the error if that is NULL. Returns 1.
int script_adopt_shape(lua_State *L, nd_shape *shape, const nd_error *error);

// Makes the Lua value of `shape` stand for `form`, a heightfield, and its other forms from now on.
void script_rebind_shape(lua_State *L, nd_shape *shape, nd_shape *form);

// Pushes the one Lua value that stands for this shape.
void script_push_shape(lua_State *L, nd_shape *shape);

// The shape lives for as long as the value stays on the stack.
nd_shape *script_check_shape(lua_State *L, int index, const char *name);

#endif
