// A body's `visual`, which is a shape, a model or nil. The simulation knows only of a shape.
#ifndef SCRIPT_VISUAL_H
#define SCRIPT_VISUAL_H

#include "context.h"

// Raises unless the value at stack position `index` is a shape, a model or nil.
void script_check_visual(lua_State *L, int index);

// Makes the body at stack position `body` show the shape, the model or the nil at `visual`. From
// one model to another, the clips and the posed nodes carry over by name.
void script_set_visual(lua_State *L, int body, int visual);

// Pushes the model of the body at stack position `body`, or nil. Returns whether it has one.
bool script_push_body_model(lua_State *L, int body);

// Whether the visuals at two stack positions look the same. A script makes new ones at each reload.
bool script_is_same_visual(lua_State *L, int a, int b);

void script_open_visual(lua_State *L);

#endif
