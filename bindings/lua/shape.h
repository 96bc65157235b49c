// The shape type. Each nd_shape has at most one Lua value, which holds a reference to it.
#ifndef SCRIPT_SHAPE_H
#define SCRIPT_SHAPE_H

#include "object.h"

// A rough size of what the simulation keeps for each triangle of a mesh. It is measured as 160 to
// 195 if triangles share their vertices, and more if they do not.
#define SCRIPT_TRIANGLE_BYTES 220

// A shape's userdata. An nd_shape never changes, so `set_heights` makes a new version of a
// heightfield. All versions share one Lua value, which holds the current one.
typedef struct script_shape {
    nd_shape *shape;
    uint64_t serial; // Counts up with each new world or shape.
} script_shape;

// A shape's one user value: a list that keeps its surfaces alive, or nil if it has none.
#define SHAPE_SURFACES 1

// Pushes an empty Lua value for a shape. Call this before creating the nd_shape, so that there is
// nothing to leak if Lua runs out of memory.
script_shape *script_new_shape(lua_State *L);

// Hands the caller's reference to `shape` over to the Lua value on top of the stack, and returns 1.
// If `shape` is NULL, it raises `error` instead.
int script_adopt_shape(lua_State *L, nd_shape *shape, const nd_error *error);

// Makes the Lua value of `shape`, if it has one, hold the heightfield `version` instead. The value
// then stands for all versions of that heightfield.
void script_rebind_shape(lua_State *L, nd_shape *shape, nd_shape *version);

// Pushes the Lua value of a shape, and creates that value if there is none.
void script_push_shape(lua_State *L, nd_shape *shape);

// Returns the shape at stack position `index`, without a new reference. The pointer is valid while
// the value stays on the stack, unless a script calls `set_heights` on it. `name` is what an error
// message calls the value.
nd_shape *script_check_shape(lua_State *L, int index, const char *name);

#endif
