// Sets of layers as scripts write them, and the world's table of which layers collide.
#ifndef SCRIPT_LAYERS_H
#define SCRIPT_LAYERS_H

#include "script.h"

// A name or a list of names, as a bit for each. Layers that the world lacks are added.
uint32_t script_check_layers(lua_State *L, int index, const char *name, nd_world *world);

// A list of names, or nil if every bit is set.
void script_push_layers(lua_State *L, const nd_world *world, uint32_t layers);

void script_open_layers(lua_State *L);

#endif
