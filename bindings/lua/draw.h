// The draw type: the object through which a level's `draw` function adds lines and text to a frame.
#ifndef SCRIPT_DRAW_H
#define SCRIPT_DRAW_H

#include "context.h"
#include "nadir/view.h"

// Returns the overlay that the draw object at stack position `index` fills.
nd_overlay *script_check_draw(lua_State *L, int index);

#endif
