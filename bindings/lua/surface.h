// The surface type. Each nd_surface has one Lua value, which holds its name and its data.
//
// C cannot keep that value alive, so the Lua value of each shape and body lists its surfaces.
#ifndef SCRIPT_SURFACE_H
#define SCRIPT_SURFACE_H

#include "handles.h"

// The user values of a surface.
enum {
    SURFACE_NAME = 1, // A string, or nil.
    SURFACE_DATA,     // The table that is `surface.data`.
    SURFACE_USER_VALUES = SURFACE_DATA
};

// Returns the surface at stack position `index`, without a new reference.
nd_surface *script_check_surface(lua_State *L, int index, const char *name);

// Pushes a userdata that is an array of `count` surfaces, and keeps alive those stored in it.
nd_surface **script_new_surface_array(lua_State *L, uint32_t count);

// Pops a value into one place of the array that is just below it. False and nil are no surface.
void script_store_surface(lua_State *L, uint32_t place);

// Pushes the Lua value of a surface, or nil for NULL.
void script_push_surface(lua_State *L, const nd_surface *surface);

// Pushes the surface that a body has at a subshape, or nil. The body may be stale. Its world is at
// stack position `world`.
void script_push_surface_at(lua_State *L, int world, nd_body body, uint32_t subshape);

// Sets the fields `surface`, `triangle` and `part` of the table on top of the stack, where a body's
// subshape has them. Each field's name starts with `prefix`.
void script_set_subshape_fields(lua_State *L, const nd_world *world, nd_body body,
                                uint32_t subshape, const char *prefix);

bool script_has_surfaces(const nd_shape *shape);

// Appends a shape's surfaces, and `own` unless it is NULL, to the list on top of the stack. It runs
// no finalizer.
void script_list_surfaces(lua_State *L, const nd_surface *own, const nd_shape *shape);

// Returns a hash that tells `own` and the surfaces of `shape` from any others, whatever their
// settings. Either may be NULL, and no surfaces at all give 0.
uint64_t script_identify_surfaces(lua_State *L, const nd_surface *own, const nd_shape *shape);

// Call this after giving the body at stack position `body` a shape or a surface. It makes the body
// keep its surfaces alive, and tells its world their present settings.
void script_attach_surfaces(lua_State *L, int body);

// Gives the surfaces of the bodies of the world at stack position 1 the settings that they have in
// that world. Call it after restoring a snapshot. It allocates nothing.
void script_recall_surfaces(lua_State *L);

// Sets `declare_surface` in the module "nadir.native", which is on top of the stack.
void script_open_surface_declaration(lua_State *L);

#endif
