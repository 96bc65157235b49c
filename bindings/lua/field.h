// The field and planet types.
#ifndef SCRIPT_FIELD_H
#define SCRIPT_FIELD_H

#include "component.h"

extern const script_component_kind script_field_kind, script_planet_kind;

// A planet of `world`, or nil for none.
nd_planet script_check_planet(lua_State *L, int index, const script_world *world);

// Each defines its type, adds to the world and body types, and sets its helper for reloads in the
// table on top of the stack.
void script_open_field(lua_State *L);
void script_open_planet(lua_State *L);

// Adds what reads gravity to the world, body and character types.
void script_open_gravity(lua_State *L);

#endif
