// Converting a body's settings to and from Lua values. Each setting is a row of nd_body_properties,
// and is both a field of the table that `world:body` takes and a property of the body.
//
// The conversion depends only on a row's kind, so a new row needs no code in the bindings.
#ifndef SCRIPT_BODY_SETTINGS_H
#define SCRIPT_BODY_SETTINGS_H

#include "handles.h"
#include "nadir/body_properties.h"

// Reads the value at stack position `index` into the property's field of `settings`. This checks
// the value's type, and leaves its range for the C API to check.
void script_read_body_setting(lua_State *L, int index, const script_world *world,
                              const nd_body_property *property, nd_body_settings *settings);

// Pushes the property's field of `settings`, which are those of the body at stack position 1.
void script_push_body_setting(lua_State *L, const nd_body_property *property,
                              const nd_body_settings *settings);

#endif
