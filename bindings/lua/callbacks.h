// The Lua functions that the bindings call. The Lua library registers them, so the bindings know
// no module by name. scripts/types/internal/callbacks.lua gives each one's signature.
#ifndef SCRIPT_CALLBACKS_H
#define SCRIPT_CALLBACKS_H

#include "handles.h"

// The registry's key for the function that runs after each tick of every world.
#define SCRIPT_TICK_LISTENER "nadir.tick_listener"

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
    SCRIPT_CALLBACK_MAKE_JOB,          // Implements world:after, every, tween, task and sound.
    SCRIPT_CALLBACK_FIND_SCRIPTED, // Finds what is made in Lua, such as a timer, for world:find.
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

// Lets a world's WORLD_ON_CREATE callback create an object in place of the running binding. The Lua
// library sets that callback while a level's `build` runs, to match objects up on a reload.
//
// The world is at stack position 1 and the table of fields at 2. For a component that goes on a
// body, the body is at 5. `kind` is the name of the type, such as "body". If the callback is used,
// this pushes its result and returns true.
bool script_delegate_creation(lua_State *L, const script_world *world, const char *kind);

#endif
