// The types that no other binding needs to see inside. Each of these defines one, or adds to one.
#ifndef SCRIPT_TYPES_H
#define SCRIPT_TYPES_H

#include "script.h"

// Sets `world` in the table on top of the stack. It must come before the others.
void script_open_world(lua_State *L);
void script_open_queries(lua_State *L);
void script_open_snapshot(lua_State *L);

void script_open_body(lua_State *L);
void script_open_body_actions(lua_State *L);

// Replaces math.random and math.randomseed with repeatable ones.
void script_open_random(lua_State *L);

// Sets the Lua library's helpers in the table on top of the stack.
void script_open_native(lua_State *L);

#endif
