// Collision layers, as scripts write them: by name. A name that the world does not have yet is
// added to it. `name` is what an error message calls the value.
#ifndef SCRIPT_LAYERS_H
#define SCRIPT_LAYERS_H

#include "context.h"

// Reads a layer's name at stack position `index`, and returns the layer's number.
int script_check_layer(lua_State *L, int index, const char *name, nd_world *world);

// Reads a layer's name or a list of names, and returns a mask with one bit for each layer.
uint32_t script_check_layers(lua_State *L, int index, const char *name, nd_world *world);

// Pushes a list of the names of the layers in a mask, or nil if every bit is set.
void script_push_layers(lua_State *L, const nd_world *world, uint32_t layers);

#endif
