// Colours, as scripts write them.
#ifndef SCRIPT_COLOR_H
#define SCRIPT_COLOR_H

#include "context.h"

// Reads a colour: "#rrggbb" or "#rrggbbaa", a vec3, or a table of red, green, blue and perhaps
// alpha, each from 0 to 1. `name` is what an error message calls the value.
nd_color script_check_color(lua_State *L, int index, const char *name);

#endif
