// The data that the bindings keep for one Lua state. The bindings have no global variables.
#ifndef SCRIPT_CONTEXT_H
#define SCRIPT_CONTEXT_H

#include "nadir/nadir.h"

#include <lauxlib.h>
#include <lua.h>

// The start of the chunk name of each module of the Lua library. Error messages and tracebacks skip
// such chunks, so that they point at the user's line.
#define SCRIPT_LIBRARY_SOURCE "=[nadir"

// How many userdata types a host may define for itself.
#define SCRIPT_MAX_HOST_TYPES 8

// The userdata types. Each is defined once in a Lua state, by script_define_class.
typedef enum script_type {
    SCRIPT_VEC3,
    SCRIPT_QUAT,
    SCRIPT_SHAPE,
    SCRIPT_SURFACE,
    SCRIPT_WORLD,
    SCRIPT_BODY,
    SCRIPT_JOINT,
    SCRIPT_JOINT_AXIS,
    SCRIPT_CHARACTER,
    SCRIPT_METRICS,
    SCRIPT_PID,
    SCRIPT_SOUND,
    SCRIPT_SNAPSHOT,
    SCRIPT_DRAW,
    SCRIPT_MODEL_FILE,
    SCRIPT_MODEL,
    SCRIPT_CAPTURED_POSE,
    SCRIPT_IMAGE,

    // The components: see component.h.
    SCRIPT_FIELD,
    SCRIPT_PLANET,
    SCRIPT_THRUSTER,
    SCRIPT_HOVER,
    SCRIPT_WHEEL,
    SCRIPT_DRIVETRAIN,
    SCRIPT_WING,
    SCRIPT_FLIGHT,
    SCRIPT_WATER,
    SCRIPT_FIRST_COMPONENT = SCRIPT_FIELD,
    SCRIPT_LAST_COMPONENT = SCRIPT_WATER,

    // The declarations: see declaration.h.
    SCRIPT_BODY_DECLARATION,
    SCRIPT_JOINT_DECLARATION,
    SCRIPT_CHARACTER_DECLARATION,
    SCRIPT_FIELD_DECLARATION,
    SCRIPT_THRUSTER_DECLARATION,
    SCRIPT_HOVER_DECLARATION,
    SCRIPT_COMPONENT_DECLARATION,

    // A host numbers its own types from here.
    SCRIPT_FIRST_HOST_TYPE,
    SCRIPT_TYPE_COUNT = SCRIPT_FIRST_HOST_TYPE + SCRIPT_MAX_HOST_TYPES,
} script_type;

typedef struct script_context {
    // The settings and the seed that a new world has where its script gives none.
    nd_world_def world_defaults;
    lua_Integer seed;

    // The host's time limit, or NULL. It is called after each tick, and may raise an error to stop
    // a long run.
    void (*check_time)(lua_State *L);

    // While the host profiles scripts: its data, and its function to call before each tick's
    // physics. Otherwise both are NULL.
    void *profile;
    void (*before_physics)(lua_State *L);

    // The script_world whose `build` is running again after a reload, or NULL. See rebuilding.h.
    const void *rebuilding_world;

    // Whether a function is registered to run after every tick. See SCRIPT_TICK_LISTENER.
    bool has_tick_listener;

    // True while a camera or a `draw` function runs. Scripts then cannot change the simulation, and
    // the poses that they read are interpolated.
    bool read_only;
    // How far to interpolate poses while `read_only` is set: 0 is before the last tick, 1 is after.
    float blend;

    // The serial number of the newest world or shape. `pairs` sorts such keys by that number.
    uint64_t last_serial;

    // The states of `math.random`. Read-only code has a state of its own, so that drawing a frame
    // never changes the random numbers that the simulation gets.
    uint64_t random, read_only_random;

    struct {
        const char *name;
        int metatable; // A reference into the registry.
        void *metatable_address;
    } types[SCRIPT_TYPE_COUNT];
} script_context;

// Returns the context that script_open attached to the Lua state.
static inline script_context *script_context_of(lua_State *L) {
    return *(script_context **)lua_getextraspace(L);
}

#endif
