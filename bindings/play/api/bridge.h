// The module "nadir.bridge": what a play's Lua code needs of its host. See
// scripts/types/internal/bridge.lua.
#ifndef PLAY_BRIDGE_H
#define PLAY_BRIDGE_H

#include "play_data.h"

// Pushes the module.
void play_push_bridge(lua_State *L);

// Pushes a Lua function that calls one of the host's. It takes a list of the arguments and their
// number, and returns whether the call succeeded, and its result or message.
void play_push_host_function(lua_State *L, nd_play_function *function, void *context);

#endif
