// The thruster and hover types.
#ifndef SCRIPT_THRUSTER_H
#define SCRIPT_THRUSTER_H

#include "component.h"

extern const script_component_kind script_thruster_kind;

// Each defines its type, adds to the body type, and sets its helper for classes and reloads in the
// table on top of the stack. The helper is declare_KIND(world, fields, part, declaration, body). It
// gives a part and a declaration; with those of an earlier call, it changes only what has changed.
void script_open_thruster(lua_State *L);
void script_open_hover(lua_State *L);

// The body of body:thruster and body:hover, given the helper.
int script_create_on_body(lua_State *L, const char *kind, lua_CFunction declare);

#endif
