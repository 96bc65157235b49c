// The userdata behind worlds and bodies, and getting from one to the other.
#ifndef SCRIPT_HANDLES_H
#define SCRIPT_HANDLES_H

#include "object.h"

// Scripts can run in the middle of any binding (a metamethod, a finalizer), so destroying a world
// only marks it. Its memory goes when Lua collects it, which cannot be while a binding holds it.
typedef struct script_world {
    nd_world *world;
    lua_Integer seed;
    uint64_t serial;
    uint32_t components_until_pruning; // See part.c.
    double profile[ND_PHASE_COUNT];    // Seconds, since they were last asked for.
    bool listening;                    // Some script has asked for its events.
    bool destroyed;
    bool stepping; // Its step functions or event handlers are running.
} script_world;

// In the registry: a weak table with every world as a key.
#define SCRIPT_WORLDS "nadir.worlds"

// A world's user values. Those up to WORLD_INSTANCES are part of a snapshot.
enum {
    WORLD_BODIES = 1,       // Each body's Lua value, by its index plus one.
    WORLD_JOINTS,           // Likewise. One that has broken stays until its index is used again.
    WORLD_COMPONENTS,       // Each field, planet and the like, by its generation.
    WORLD_DESTROYED_BODIES, // Bodies destroyed since the last events, which the next may name, by
                            // generation.
    WORLD_INSTANCES,  // The Lua library's list of vehicles, scripted characters and platforms.
    WORLD_STORAGE,    // Per-world state of the Lua library's modules. C never looks inside.
    WORLD_FIND_CACHE, // What `find` has found, by name.
    WORLD_NAME,
    WORLD_WANTED_EVENTS, // A table whose keys are the names of the events that have handlers.
    // The world's callbacks. Each is a function or nil: see callbacks.h.
    WORLD_BEFORE_TICK,
    WORLD_AFTER_TICK,
    WORLD_ON_CREATE,
    WORLD_USER_VALUES = WORLD_ON_CREATE,
};

typedef struct script_body {
    script_world *owner;
    nd_body handle;
} script_body;

enum {
    OBJECT_WORLD = 1,
    OBJECT_NAME,
    BODY_OWNER, // The vehicle or character that the body belongs to, or nil.
    BODY_USER_VALUES = BODY_OWNER
};

// A character's userdata is a script_body too.
enum {
    CHARACTER_BODY = 1,
    CHARACTER_SCRIPT_FIELDS, // A table of its script's fields, or nil if it has no script.
    CHARACTER_USER_VALUES = CHARACTER_SCRIPT_FIELDS
};

// A joint has a body's user values.
typedef struct script_joint {
    script_world *owner;
    nd_joint handle;
} script_joint;

// These raise if the object has been destroyed. At index 1 it is the object of a method call.
script_world *script_check_world(lua_State *L, int index);
script_body *script_check_body(lua_State *L, int index, const char *name);

// The world at index 1, for a method that may not run during its tick or from a camera or `draw`.
script_world *script_check_idle_world(lua_State *L);

bool script_body_is_valid(const script_body *body);
bool script_joint_is_valid(const script_joint *joint);

// The body on top of the stack, or that of the vehicle or character there. It must be `world`'s.
nd_body script_check_body_in_world(lua_State *L, const script_world *world, const char *name);

// Files the new body or joint on top of the stack, with the name below it, under the world at
// index 1. If memory runs out, it is destroyed again.
void script_enrol(lua_State *L);

// Pushes the property `which` of a body or joint, which can be read after it is gone.
void script_get_user_value(lua_State *L, int which);

// Pushes what `tostring` gives for the object at index 1, which has a body's user values.
void script_push_description(lua_State *L, const char *kind, uint32_t generation, bool valid);

// Where the body is, or for a camera or `draw`, where it is drawn.
nd_pose script_body_pose(lua_State *L, const script_body *body);

// Pushes the Lua value of a body of the world at `world`, or nil for a handle of all zeros.
void script_push_body(lua_State *L, int world, nd_body handle);

// While a level's `build` runs, has it make the `kind` of thing that the table at index 2 asks for,
// so that it can be matched on a reload. Then it pushes that and returns true. A body at index 5 is
// the one to mount it on.
bool script_delegate_creation(lua_State *L, const script_world *world, const char *kind);

// Empties the world's WORLD_FIND_CACHE, after a change that could make it wrong.
void script_clear_find_cache(lua_State *L, int world);

#endif
