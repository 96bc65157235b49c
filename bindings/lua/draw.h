// The draw type, which a level's `draw` function is given.
#ifndef SCRIPT_DRAW_H
#define SCRIPT_DRAW_H

#include "nadir/view.h"
#include "script.h"

// Also sets the Lua library's helpers for drawing in the table on top of the stack.
void script_open_draw(lua_State *L);

// The overlay that the draw object at `index` fills.
nd_overlay *script_check_draw(lua_State *L, int index);

#endif
