// The draw type, which a level's `draw` function is given.
#ifndef SCRIPT_DRAW_H
#define SCRIPT_DRAW_H

#include "nadir/view.h"
#include "script.h"

// Also sets its helper for plots in the table on top of the stack.
void script_open_draw(lua_State *L);

// Pushes a new draw object, and returns the overlay that it fills. Lua owns both.
nd_overlay *script_push_draw(lua_State *L);

#endif
