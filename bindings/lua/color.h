// Colours, as scripts write them.
#ifndef SCRIPT_COLOR_H
#define SCRIPT_COLOR_H

#include "context.h"
#include "nadir/view.h"

// Reads a colour: "#rrggbb" or "#rrggbbaa", a vec3, or a table of red, green, blue and perhaps
// alpha, each from 0 to 1. `name` is what an error message calls the value.
nd_rgba script_check_rgba(lua_State *L, int index, const char *name);

// Reads a colour as script_check_rgba does, into the two fields that the simulation keeps it in.
void script_read_color(lua_State *L, int index, const char *name, nd_color *color,
                       float *transparency);

// Reads a colour as script_check_rgba does, and drops its alpha.
nd_color script_check_color(lua_State *L, int index, const char *name);

#endif
