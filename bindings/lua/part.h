// What the parts of a world that are not bodies or joints have in common: a handle, a name, and one
// Lua value each. Their userdata starts as a body's does, and has its user values.
#ifndef SCRIPT_PART_H
#define SCRIPT_PART_H

#include "handles.h"

typedef struct script_part_kind {
    script_type type;
    const char *name;
    bool (*is_valid)(const nd_world *world, nd_body handle);
    bool (*destroy)(nd_world *world, nd_body handle, nd_error *error);
} script_part_kind;

typedef struct script_part {
    script_world *owner;
    nd_body handle; // Of whatever kind it is.
    const script_part_kind *kind;
} script_part;

// Defines a type with `valid`, `name`, `world` and `destroy`, besides its own members.
void script_define_part(lua_State *L, const script_part_kind *kind, const luaL_Reg *methods,
                        const script_property *properties);

// The part of any kind at `index`, or NULL.
const script_part *script_to_part(lua_State *L, int index);
bool script_part_is_valid(const script_part *part);

// Raises unless it is a live part of that kind; and of `world`, unless that is NULL.
const script_part *script_check_part(lua_State *L, int index, const script_part_kind *kind,
                                     const script_world *world, const char *name);

// Pushes a value for a part that is about to be made, in the world at `world`, with the name that
// is on top of the stack. Once its handle is set, the second files it, or destroys it
// again if memory runs out.
script_part *script_new_part(lua_State *L, int world, const script_part_kind *kind);
void script_enrol_part(lua_State *L, int world);

// Pushes the part with this generation, or nil.
void script_push_part(lua_State *L, int world, uint32_t generation);

// Pushes the oldest part of the world at index 1 with the name at index 2, or nil.
void script_find_part(lua_State *L);

// Pushes the parts of one kind of the world at `world`, oldest first.
void script_list_parts(lua_State *L, int world, const script_part_kind *kind);

#endif
