// The userdata behind worlds and bodies, and getting from one to the other.
#ifndef SCRIPT_HANDLES_H
#define SCRIPT_HANDLES_H

#include "object.h"

// Scripts can run in the middle of any binding (a metamethod, a finalizer), so destroying a world
// only marks it. Its memory goes when Lua collects it, which cannot be while a binding holds it.
typedef struct script_world {
    nd_world *world;
    lua_Integer seed;
    bool destroyed;
    bool stepping; // Its step functions are running.
} script_world;

// A world's user values.
enum {
    WORLD_BODIES = 1, // Each body's Lua value, by its index plus one.
    WORLD_VEHICLES,   // The Lua library's list of them. It is part of a snapshot.
    WORLD_HOOKS, // The Lua library's `tick` and `declare` functions, and its `owners` of bodies.
    WORLD_FOUND, // What `find` has found, by name.
    WORLD_NAME,
    WORLD_USER_VALUES = WORLD_NAME,
};

typedef struct script_body {
    script_world *owner;
    nd_body handle;
} script_body;

enum {
    BODY_WORLD = 1,
    BODY_NAME,
    BODY_USER_VALUES = BODY_NAME
};

// These raise if the object has been destroyed. At index 1 it is the object of a method call.
script_world *script_check_world(lua_State *L, int index);
script_body *script_check_body(lua_State *L, int index, const char *name);

// The world at index 1, for a method that may not run during its tick or from a camera or `draw`.
script_world *script_check_idle_world(lua_State *L);

bool script_body_is_valid(const script_body *body);

// Where the body is, or for a camera or `draw`, where it is drawn.
nd_pose script_body_pose(lua_State *L, const script_body *body);

// Pushes the Lua value of a body of the world at `world`.
void script_push_body(lua_State *L, int world, nd_body handle);

// Pushes the hook of that name and returns true, or pushes nothing if the world has none.
bool script_get_hook(lua_State *L, int world, const char *name);

// Empties the world's WORLD_FOUND, after a change that could make it wrong.
void script_forget_found(lua_State *L, int world);

#endif
