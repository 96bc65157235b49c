// Colours, as scripts write them.
#ifndef SCRIPT_COLOR_H
#define SCRIPT_COLOR_H

#include "context.h"

// Reads a colour: "#rrggbb", or red, green and blue from 0 to 1 as a table or a vec3. `name` is
// what an error message calls the value.
nd_color script_check_color(lua_State *L, int index, const char *name);

#endif
