// The userdata behind worlds, bodies and joints. Each object has exactly one Lua value, which its
// world keeps, so scripts can compare objects with `==` and use them as table keys.
#ifndef SCRIPT_HANDLES_H
#define SCRIPT_HANDLES_H

#include "object.h"

// Whether a world's running tick moves it. That is decided once a level's `step` has run.
typedef enum script_tick_kind {
    TICK_UNDECIDED, // Also between ticks.
    TICK_ADVANCES,
    TICK_PAUSED
} script_tick_kind;

// `world:destroy` only sets `destroyed`. A script can run in the middle of any binding (as a
// metamethod or a finalizer), so freeing the nd_world there could leave that binding with a
// dangling pointer. It is freed when Lua collects the userdata, which cannot happen while a binding
// holds it.
typedef struct script_world {
    nd_world *world;
    lua_Integer seed;
    uint64_t serial; // Counts up with each new world or shape.
    // How many more components may be added before the destroyed ones are dropped from
    // WORLD_COMPONENTS.
    uint32_t components_until_pruning;
    double profile[ND_PHASE_COUNT]; // Seconds spent in each phase since the profile was last read.
    bool listening;                 // Whether any script wants the world's events.
    bool destroyed;
    bool stepping;          // Whether the world's step functions or event handlers are running.
    bool is_before_physics; // Whether the running tick has yet to move the bodies.
    bool stopped;           // Whether its level has ended or quit. It then takes no more ticks.
    bool paused;
    script_tick_kind tick_kind;
    double time_scale; // How fast a host runs the ticks. The simulation does not use it.
} script_world;

// Returns whether the running tick moves the world. The first call in a tick decides, so a pause
// that begins later in the tick takes effect from the next one.
static inline bool script_tick_advances(script_world *world) {
    if (world->tick_kind == TICK_UNDECIDED) {
        world->tick_kind = world->paused ? TICK_PAUSED : TICK_ADVANCES;
    }
    return world->tick_kind == TICK_ADVANCES;
}

// The registry's key for a weak table that has every world as a key.
#define SCRIPT_WORLDS "nadir.worlds"

// The user values of a world. Those up to WORLD_FIND_CACHE are always tables, and a snapshot copies
// those up to WORLD_INSTANCES.
enum {
    // Each body's Lua value, by its handle's index plus one.
    WORLD_BODIES = 1,
    // Each joint's Lua value, by its handle's index plus one. A joint that has broken or been
    // destroyed stays until its index is used again.
    WORLD_JOINTS,
    // Each component's Lua value, by its handle's generation.
    WORLD_COMPONENTS,
    // The bodies that were destroyed since events were last delivered, by generation. The next
    // events may still refer to them.
    WORLD_DESTROYED_BODIES,
    // The animator of each body that has a model, by its handle's index plus one.
    WORLD_MODELS,
    // The Lua library's list of vehicles, scripted characters and platforms.
    WORLD_INSTANCES,
    // Per-world state of the Lua library's modules. C never looks inside.
    WORLD_STORAGE,
    // The bodies that `world:find` has returned, by name.
    WORLD_FIND_CACHE,
    // The world's name, or nil.
    WORLD_NAME,
    // A table whose keys are the names of the events that have handlers, or nil.
    WORLD_WANTED_EVENTS,
    // The world's callbacks. Each is a function or nil: see callbacks.h.
    WORLD_BEFORE_TICK,
    WORLD_AFTER_PHYSICS,
    WORLD_AFTER_TICK,
    WORLD_ON_CREATE,
    WORLD_USER_VALUES = WORLD_ON_CREATE,
};

// The user values of every object in a world: a body, a joint or a component.
enum {
    OBJECT_WORLD = 1, // The world's Lua value. Holding it keeps the `owner` pointer valid.
    OBJECT_NAME,      // A string, or nil.
    OBJECT_USER_VALUES = OBJECT_NAME
};

// The userdata of a body, and also of a character.
typedef struct script_body {
    script_world *owner; // The world that the body is in.
    nd_body handle;
} script_body;

// A body has more user values than other objects.
enum {
    BODY_OWNER = OBJECT_USER_VALUES + 1, // The vehicle or character that has this body, or nil.
    BODY_DATA,     // The table that is `body.data`, or nil until it is first used.
    BODY_SURFACES, // A list of the surfaces of the body and its shape, or nil. It never changes.
    BODY_USER_VALUES = BODY_SURFACES
};

// The user values of a character. Its world and its name are those of its body.
enum {
    CHARACTER_BODY = 1,
    CHARACTER_SCRIPT_FIELDS, // A table of the fields that its class sets, or nil if it has no
                             // class.
    CHARACTER_USER_VALUES = CHARACTER_SCRIPT_FIELDS
};

typedef struct script_joint {
    script_world *owner; // The world that the joint is in.
    nd_joint handle;
} script_joint;

// These return the object at stack position `index`. They raise if the value is of another type, or
// if the object has been destroyed. At position 1, the error is worded for a method's `self`.
script_world *script_check_world(lua_State *L, int index);
script_body *script_check_body(lua_State *L, int index, const char *name);

// Returns the world at stack position 1, for a method that must run between ticks. Raises if it is
// called from the world's own tick, from a camera or from a `draw` function.
script_world *script_check_idle_world(lua_State *L);

// Returns the handle of the body on top of the stack, or of the body of the vehicle or character
// there. Raises unless the body is valid and belongs to `world`.
nd_body script_check_body_in_world(lua_State *L, const script_world *world, const char *name);

// These return whether both the object and its world still exist.
bool script_body_is_valid(const script_body *body);
bool script_joint_is_valid(const script_joint *joint);

// These finish creating the body or joint on top of the stack. They give it the name just below it,
// and add it to the table of the world at stack position 1. If memory runs out, they destroy the
// object and raise, so that no object is left without a Lua value.
void script_register_body(lua_State *L);
void script_register_joint(lua_State *L);

// Pushes the Lua value of a body of the world at stack position `world`, or nil for a zeroed
// handle.
void script_push_body(lua_State *L, int world, nd_body handle);

// A property getter that pushes the user value `which` of a body or a joint. It also works after
// the object has been destroyed.
void script_get_user_value(lua_State *L, int which);

// Pushes what `tostring` gives for the body or component at stack position 1, such as "body
// 'crate'" or "field 7 (destroyed)".
void script_push_description(lua_State *L, const char *kind, uint32_t generation, bool valid);

// Empties the WORLD_FIND_CACHE of the world at stack position `world`.
void script_clear_find_cache(lua_State *L, int world);

#endif
