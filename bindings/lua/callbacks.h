// The Lua functions that the bindings call. The Lua library registers them, so the bindings know
// no module by name. scripts/types/internal/callbacks.lua gives each one's signature.
#ifndef SCRIPT_CALLBACKS_H
#define SCRIPT_CALLBACKS_H

#include "script.h"

// Callbacks that serve every world in a Lua state. `native.set_callbacks` registers them.
typedef enum script_callback {
    SCRIPT_CALLBACK_SPAWN,             // Implements world:spawn.
    SCRIPT_CALLBACK_SUBSCRIBE,         // Implements world:on.
    SCRIPT_CALLBACK_DELIVER_EVENTS,    // Gives a tick's events to their handlers.
    SCRIPT_CALLBACK_READ_CAMERA,       // Checks a planet's camera settings.
    SCRIPT_CALLBACK_SET_PLANET_CAMERA, // Stores the checked settings.
    SCRIPT_CALLBACK_GET_PLANET_CAMERA, // Gives the settings as the script wrote them.
    SCRIPT_CALLBACK_PLOT,              // Implements draw:plot.
    SCRIPT_CALLBACK_TRAIL,             // Implements draw:trail.
    SCRIPT_CALLBACK_COUNT,
} script_callback;

// Pushes a callback. Raises if the Lua library has not registered it.
void script_push_callback(lua_State *L, script_callback callback);

// Calls a callback with all the arguments of the running binding, and returns its one result.
// The binding stays on the call stack, so errors have the user's line even after a tail call.
int script_forward_to_callback(lua_State *L, script_callback callback);

// Pushes one of the callbacks of the world at index `world`, such as WORLD_BEFORE_TICK, and returns
// true. Pushes nothing and returns false if that callback is not set.
bool script_push_world_callback(lua_State *L, int world, int user_value);

// Sets the functions that register callbacks in the table on top of the stack.
void script_open_callbacks(lua_State *L);

#endif
