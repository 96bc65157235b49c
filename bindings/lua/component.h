// What gravity fields, thrusters, wheels and the like share. These are a world's components: the
// objects in it that are neither bodies nor joints. Each has a handle, a name and one Lua value.
//
// A world never gives out a generation twice, so a generation alone identifies a component.
#ifndef SCRIPT_COMPONENT_H
#define SCRIPT_COMPONENT_H

#include "handles.h"

// A component's handle, in one type for all kinds. A planet has only a generation.
typedef struct script_handle {
    uint32_t index, generation;
} script_handle;

// One kind of component, with the calls into the C API that the shared code needs.
typedef struct script_component_kind {
    script_type type;
    const char *name;
    bool (*is_valid)(const nd_world *world, script_handle handle);
    bool (*destroy)(nd_world *world, script_handle handle, nd_error *error);
} script_component_kind;

// A component's userdata. Its user values are OBJECT_WORLD and OBJECT_NAME.
typedef struct script_component {
    script_world *owner; // The world that the component is in.
    script_handle handle;
    const script_component_kind *kind;
} script_component;

// Defines the Lua type for a kind. Besides the members that are given, it gets `valid`, `name`,
// `world` and `destroy`.
void script_define_component(lua_State *L, const script_component_kind *kind,
                             const luaL_Reg *methods, const script_property *properties);

// Returns the component at stack position `index`, of any kind, or NULL for any other value.
const script_component *script_to_component(lua_State *L, int index);

// Returns whether both the component and its world still exist.
bool script_component_is_valid(const script_component *component);

// Returns the component at stack position `index`. Raises unless it is a valid one of this kind
// that belongs to `world`. If `world` is NULL, it may belong to any.
const script_component *script_check_component(lua_State *L, int index,
                                               const script_component_kind *kind,
                                               const script_world *world, const char *name);

// Pushes the Lua value for a component that is about to be created in the world at stack position
// `world`. It gets the name that was on top of the stack. The caller then creates the component
// through the C API, stores the handle, and calls script_register_component.
script_component *script_new_component(lua_State *L, int world, const script_component_kind *kind);

// Adds the component on top of the stack to the table of the world at stack position `world`. If
// memory runs out, it destroys the component and raises.
void script_register_component(lua_State *L, int world);

// Pushes the component with this generation of the world at stack position `world`, or nil.
void script_push_component(lua_State *L, int world, uint32_t generation);

// Pushes the oldest component that has the name at stack position 2, or nil. The world is at stack
// position 1.
void script_find_component(lua_State *L);

// Pushes a list of the components of one kind in the world at stack position `world`, oldest first.
void script_list_components(lua_State *L, int world, const script_component_kind *kind);

// Implements a method such as `body:thruster(fields)`, which creates a component on a body.
// `declare` is the kind's declare_ function, which takes (world, fields, nil, nil, body).
int script_create_on_body(lua_State *L, const char *kind, lua_CFunction declare);

#endif
