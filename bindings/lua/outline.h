// Drawing a shape as a wireframe, for `draw:shape`.
#ifndef SCRIPT_OUTLINE_H
#define SCRIPT_OUTLINE_H

#include "context.h"
#include "nadir/view.h"

// Adds the lines of a shape to an overlay. Raises if memory runs out.
void script_draw_outline(lua_State *L, nd_overlay *overlay, const nd_shape *shape, nd_pose pose,
                         double scale, nd_color color);

#endif
