// The methods of the draw type that place text, rectangles and images on the screen.
#ifndef SCRIPT_SCREEN_ITEMS_H
#define SCRIPT_SCREEN_ITEMS_H

#include "context.h"

// Reads the text that is a method's first argument: a string or a number.
const char *script_check_draw_text(lua_State *L);

// Implements draw:text(text, fields).
int script_draw_styled_text(lua_State *L);

// Adds `rect`, `image` and `measure` to the draw type.
void script_open_screen_items(lua_State *L);

#endif
