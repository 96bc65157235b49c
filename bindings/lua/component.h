// What the parts of a world that are not bodies or joints have in common: a handle, a name, and one
// Lua value each. Their userdata starts as a body's does, and has its user values.
#ifndef SCRIPT_COMPONENT_H
#define SCRIPT_COMPONENT_H

#include "handles.h"

typedef struct script_component_kind {
    script_type type;
    const char *name;
    bool (*is_valid)(const nd_world *world, nd_body handle);
    bool (*destroy)(nd_world *world, nd_body handle, nd_error *error);
} script_component_kind;

typedef struct script_component {
    script_world *owner;
    nd_body handle; // Of whatever kind it is.
    const script_component_kind *kind;
} script_component;

// Defines a type with `valid`, `name`, `world` and `destroy`, besides its own members.
void script_define_component(lua_State *L, const script_component_kind *kind,
                             const luaL_Reg *methods, const script_property *properties);

// The part of any kind at `index`, or NULL.
const script_component *script_to_component(lua_State *L, int index);
bool script_component_is_valid(const script_component *part);

// Raises unless it is a live part of that kind; and of `world`, unless that is NULL.
const script_component *script_check_component(lua_State *L, int index,
                                               const script_component_kind *kind,
                                               const script_world *world, const char *name);

// Pushes a value for a part that is about to be made, in the world at `world`, with the name that
// is on top of the stack. Once its handle is set, the second files it, or destroys it
// again if memory runs out.
script_component *script_new_component(lua_State *L, int world, const script_component_kind *kind);
void script_register_component(lua_State *L, int world);

// Pushes the part with this generation, or nil.
void script_push_component(lua_State *L, int world, uint32_t generation);

// Pushes the oldest part of the world at index 1 with the name at index 2, or nil.
void script_find_component(lua_State *L);

// Pushes the parts of one kind of the world at `world`, oldest first.
void script_list_components(lua_State *L, int world, const script_component_kind *kind);

#endif
