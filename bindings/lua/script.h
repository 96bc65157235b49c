// What the bindings keep for one Lua state, and how they raise errors and call back into scripts.
#ifndef SCRIPT_H
#define SCRIPT_H

#include "nadir/nadir.h"

#include <lauxlib.h>
#include <lua.h>

// Chunks of the Lua library have names that start so. Errors point past them, at the user's line.
#define SCRIPT_LIBRARY_SOURCE "=[nadir"

#define SCRIPT_TICK_LISTENER "nadir.tick_listener"

typedef enum script_type {
    SCRIPT_VEC3,
    SCRIPT_QUAT,
    SCRIPT_SHAPE,
    SCRIPT_WORLD,
    SCRIPT_BODY,
    SCRIPT_JOINT,
    SCRIPT_JOINT_DECLARATION,
    SCRIPT_CHARACTER,
    SCRIPT_CHARACTER_DECLARATION,
    SCRIPT_METRICS,
    SCRIPT_FIELD,
    SCRIPT_PLANET,
    SCRIPT_THRUSTER,
    SCRIPT_HOVER,
    SCRIPT_FIELD_DECLARATION,
    SCRIPT_THRUSTER_DECLARATION,
    SCRIPT_HOVER_DECLARATION,
    SCRIPT_PID,
    SCRIPT_SNAPSHOT,
    SCRIPT_BODY_DECLARATION,
    SCRIPT_DRAW,
    SCRIPT_VIEW,
    SCRIPT_TYPE_COUNT,
    // The types of part.h.
    SCRIPT_FIRST_COMPONENT = SCRIPT_FIELD,
    SCRIPT_LAST_COMPONENT = SCRIPT_HOVER,
} script_type;

typedef struct script_context {
    // For fields that a script leaves out. `native.configure` changes them.
    nd_world_def world_defaults;
    lua_Integer seed;
    // Called between the ticks of a long run, and raises if the script has had its time. May be
    // NULL.
    void (*check_time)(lua_State *L);

    const void *rebuilding_world; // The script_world whose `build` is running again, if any.
    bool has_tick_listener;       // In the registry, as SCRIPT_TICK_LISTENER.

    // While a camera or `draw` runs, nothing may change, and poses are read between ticks.
    bool read_only;
    float blend;

    uint64_t last_serial; // Worlds and shapes so far. Their order as table keys is the order they
                          // came in.

    uint64_t random, read_only_random; // Apart, so that drawing never changes what play draws.

    struct {
        const char *name;
        int reference; // To its metatable, in the registry.
    } types[SCRIPT_TYPE_COUNT];
} script_context;

// Attaches `context`, which must outlive the state, and registers the modules "nadir.core" (what
// users see through "nadir") and "nadir.native" (what only the Lua library uses).
void script_open(lua_State *L, script_context *context);

static inline script_context *script_context_of(lua_State *L) {
    return *(script_context **)lua_getextraspace(L);
}

// Pushes "file:line: " for the innermost function of the user's, or "" if there is none.
void script_push_location(lua_State *L);

// Raises "file:line: name: message", where the name is that of the running binding.
__attribute__((noreturn, format(printf, 2, 3))) void script_fail(lua_State *L, const char *format,
                                                                 ...);

// Raises the error from a call to the C API, unless it succeeded.
static inline void script_check_ok(lua_State *L, bool ok, const nd_error *error) {
    if (!ok) {
        script_fail(L, "%s", error->message);
    }
}

// Raises unless scripts may change things now.
void script_require_writable(lua_State *L);

// Like lua_pcall, and true on success. An error's traceback is kept for script_push_traceback, also
// when the error is raised again and caught further out.
bool script_call(lua_State *L, int argument_count, int result_count);
void script_push_traceback(lua_State *L);

// Like lua_rawseti on the table below the top value. If memory runs out it returns false, with the
// error in that value's place, so that the caller can undo what it has made.
bool script_try_rawseti(lua_State *L, lua_Integer key);

// Sets functions in the table on top of the stack, each knowing its name for script_fail.
void script_set_functions(lua_State *L, const luaL_Reg *functions);

// Sets one function for the Lua library there. Its errors are about a script's call of `called`.
void script_set_native_function(lua_State *L, const char *name, const char *called,
                                lua_CFunction function);

// Pushes a new table whose keys ("k") or values ("v") are weak.
void script_new_weak_table(lua_State *L, const char *mode);
// The same, but kept in the registry and made only once.
void script_push_weak_table(lua_State *L, const char *name, const char *mode);

// Tells the collector about memory that a userdata holds outside Lua.
void script_report_memory(lua_State *L, size_t bytes);

#endif
