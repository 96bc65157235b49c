// A shape as lines.
#ifndef SCRIPT_OUTLINE_H
#define SCRIPT_OUTLINE_H

#include "nadir/view.h"
#include "script.h"

// Raises if memory runs out.
void script_draw_outline(lua_State *L, nd_overlay *overlay, const nd_shape *shape, nd_pose pose,
                         double scale, nd_color color);

#endif
