// The types that no other binding needs to see inside. Each of these defines one, or adds to one.
#ifndef SCRIPT_TYPES_H
#define SCRIPT_TYPES_H

#include "script.h"

// Sets `world` in the table on top of the stack. It must come before the others.
void script_open_world(lua_State *L);
void script_open_lookup(lua_State *L);
void script_open_queries(lua_State *L);

// Sets `pid` in the table on top of the stack.
void script_open_pid(lua_State *L);

void script_open_body(lua_State *L);
void script_open_body_methods(lua_State *L);

// Replaces math.random and math.randomseed with repeatable ones.
void script_open_random(lua_State *L);

// Replaces next and pairs with ones that have the same order in every run, and table.sort with a
// stable one.
void script_open_ordered_keys(lua_State *L);
void script_open_stable_sort(lua_State *L);

// Defines the joint type. The second adds `joint` to the world type, and sets `declare_joint` in
// the table on top of the stack.
void script_open_joint(lua_State *L);
void script_open_joint_def(lua_State *L);

// Gives the last tick's events, of the world at index 1, to the Lua library to deliver. Returns
// false, with the error on the stack, if a handler raised one.
bool script_deliver_events(lua_State *L);

// These set the Lua library's helpers in the table on top of the stack.
void script_open_native(lua_State *L);
void script_open_snapshot(lua_State *L);
void script_open_platform(lua_State *L);
void script_open_state_capture(lua_State *L);
void script_open_noise(lua_State *L);
void script_open_import(lua_State *L);

#endif
