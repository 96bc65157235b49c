// Defines a whole Lua type for a component from the tables that describe its settings and state:
// the function that creates it, its properties, the world's list of them, and reloading.
//
// For a kind called `wing`, scripts get `body:wing(fields)` and `world:wings()`, and the library
// gets `native.declare_wing` (see declaration.h) and `native.check_wing_fields`. A kind that does
// not go on a body is created by a method of the world instead.
#ifndef SCRIPT_COMPONENT_CLASS_H
#define SCRIPT_COMPONENT_CLASS_H

#include "component.h"
#include "nadir/value_table.h"

// The most bytes in a struct of settings or of state, and the most fields that a script can give.
#define SCRIPT_MAX_COMPONENT_BYTES 512
#define SCRIPT_MAX_COMPONENT_FIELDS 40

// The C API of one kind, with untyped structs, and its Lua functions. SCRIPT_COMPONENT_CALLS writes
// these.
typedef struct script_component_calls {
    size_t settings_size;
    void (*defaults)(void *settings);
    bool (*create)(nd_world *world, nd_body body, const void *settings, script_handle *handle,
                   nd_error *error);
    bool (*get)(const nd_world *world, script_handle handle, void *settings, void *state,
                nd_error *error);
    bool (*set)(nd_world *world, script_handle handle, const void *settings, nd_error *error);
    lua_CFunction declare, check_fields, make, list;
} script_component_calls;

typedef struct script_component_class {
    script_component_kind kind;
    const script_component_calls *calls;
    const char *plural;
    bool on_body; // If so, the first member of the state must be that nd_body.
    // Each setting is a field and a property that can be set. The state's are read-only.
    const nd_value_row *settings, *state;

    // The rest may be NULL.

    // For rows of ND_VALUE_CUSTOM. `read_custom` reads the value at stack position `index`.
    // `push_custom` is given the settings or the state, with the component at stack position 1. A
    // reload applies a custom setting only if its bytes differ, unless `always_apply_custom` is
    // set, as it must be for a pointer.
    void (*read_custom)(lua_State *L, int index, const nd_value_row *row, void *settings);
    void (*push_custom)(lua_State *L, const nd_value_row *row, const void *values);
    bool always_apply_custom;

    // For a field that is not a setting, such as a list of other components. `read_extra` runs
    // before anything is created, with the world, the fields and the body at stack positions 1, 2
    // and 5. It may raise, and may leave values on the stack. Its result goes to `apply_extra`
    // once the component exists. If that fails, a new component is destroyed.
    const char *extra_field;
    void *(*read_extra)(lua_State *L);
    bool (*apply_extra)(nd_world *world, script_handle handle, void *extra, nd_error *error);

    const luaL_Reg *methods;
    const script_property *properties;
} script_component_class;

// Defines the type and its functions. "nadir.native" must be on top of the stack.
void script_define_component_class(lua_State *L, const script_component_class *class);

// The bodies of the Lua functions that SCRIPT_COMPONENT_CALLS writes.
int script_declare_component(lua_State *L, const script_component_class *class);
int script_check_component_fields(lua_State *L, const script_component_class *class);
int script_make_component(lua_State *L, const script_component_class *class);
int script_list_component_class(lua_State *L, const script_component_class *class);

// Writes `calls`, `is_valid`, `destroy` and `handle_of` for the C type nd_NAME, which must have the
// functions nd_NAME_defaults, _create, _get, _set and _destroy, in the forms that a thruster's
// have. It also declares `component_class`, which the file must then define. The further arguments
// are those that nd_NAME_create takes before the settings: `world, body`, or only `world`.
#define SCRIPT_COMPONENT_CALLS(name, ...)                                                          \
    _Static_assert(sizeof(nd_##name##_settings) <= SCRIPT_MAX_COMPONENT_BYTES &&                   \
                       sizeof(nd_##name##_state) <= SCRIPT_MAX_COMPONENT_BYTES,                    \
                   "raise SCRIPT_MAX_COMPONENT_BYTES");                                            \
    static const script_component_class component_class;                                           \
    static nd_##name handle_of(script_handle handle) {                                             \
        return (nd_##name){handle.index, handle.generation};                                       \
    }                                                                                              \
    static bool is_valid(const nd_world *world, script_handle handle) {                            \
        return nd_##name##_get(world, handle_of(handle), NULL, NULL, NULL);                        \
    }                                                                                              \
    static bool destroy(nd_world *world, script_handle handle, nd_error *error) {                  \
        return nd_##name##_destroy(world, handle_of(handle), error);                               \
    }                                                                                              \
    static void call_defaults(void *settings) {                                                    \
        *(nd_##name##_settings *)settings = nd_##name##_defaults();                                \
    }                                                                                              \
    static bool call_create(nd_world *world, nd_body body, const void *settings,                   \
                            script_handle *handle, nd_error *error) {                              \
        nd_##name created = {0};                                                                   \
        (void)body;                                                                                \
        bool ok = nd_##name##_create(__VA_ARGS__, settings, &created, error);                      \
        *handle = (script_handle){created.index, created.generation};                              \
        return ok;                                                                                 \
    }                                                                                              \
    static bool call_get(const nd_world *world, script_handle handle, void *settings, void *state, \
                         nd_error *error) {                                                        \
        return nd_##name##_get(world, handle_of(handle), settings, state, error);                  \
    }                                                                                              \
    static bool call_set(nd_world *world, script_handle handle, const void *settings,              \
                         nd_error *error) {                                                        \
        return nd_##name##_set(world, handle_of(handle), settings, error);                         \
    }                                                                                              \
    static int call_declare(lua_State *L) {                                                        \
        return script_declare_component(L, &component_class);                                      \
    }                                                                                              \
    static int call_check_fields(lua_State *L) {                                                   \
        return script_check_component_fields(L, &component_class);                                 \
    }                                                                                              \
    static int call_make(lua_State *L) {                                                           \
        return script_make_component(L, &component_class);                                         \
    }                                                                                              \
    static int call_list(lua_State *L) {                                                           \
        return script_list_component_class(L, &component_class);                                   \
    }                                                                                              \
    static const script_component_calls calls = {sizeof(nd_##name##_settings),                     \
                                                 call_defaults,                                    \
                                                 call_create,                                      \
                                                 call_get,                                         \
                                                 call_set,                                         \
                                                 call_declare,                                     \
                                                 call_check_fields,                                \
                                                 call_make,                                        \
                                                 call_list}

#endif
