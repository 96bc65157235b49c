// The definition of nd_play, which the public header leaves opaque.
#ifndef PLAY_DATA_H
#define PLAY_DATA_H

#include "nadir/play.h"
#include "script_limits.h"
#include "thread_allocator.h"
#include "thread_settings.h"

// What the host's thread had before it entered a play.
typedef struct play_host_settings {
    nd_thread_settings thread;
    nd_allocator allocator;
} play_host_settings;

struct nd_play {
    host_limits limits; // First, so that play_of() can find the rest.
    lua_State *L;
    nd_play_def def; // Its `allocate` is never NULL. Its strings are valid only during creation.
    nd_play_info info;
    nd_world *world;       // The open level's, or NULL.
    uint64_t world_serial; // See script_world.

    bool is_running; // Whether Lua is running, so that a call now must come from a callback.
    play_host_settings host_settings;
    const char *error;    // A static text, `short_error`, or the string in PLAY_ERROR.
    nd_error short_error; // For the errors that C finds.

    nd_play_frame frame;
    nd_play_body *bodies; // The frame's.
    // The frame's events, and those that no frame has had yet. The two are apart so that a tick
    // never moves what a frame points to.
    nd_play_event *frame_events, *new_events;
    uint32_t body_capacity, frame_event_capacity, new_event_capacity, new_event_count;
};

// The Lua values that a play keeps. They are the items of a list in the registry, which has room
// for them all from the start, so that setting one cannot run out of memory.
typedef enum play_slot {
    PLAY_METHODS = 1, // The module nadir.embed.methods.
    PLAY_WORLD,       // The Lua value of `world`.
    PLAY_ERROR,       // The text of the last error from Lua.
    PLAY_RESULT,      // What the last value given to the host points into.
    PLAY_SLOT_COUNT = PLAY_RESULT,
} play_slot;

static inline nd_play *play_of(lua_State *L) {
    return (nd_play *)script_context_of(L);
}

static inline void play_push_slot(lua_State *L, play_slot slot) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, play_of(L));
    lua_rawgeti(L, -1, slot);
    lua_remove(L, -2);
}

// Pops a value into a slot.
static inline void play_set_slot(lua_State *L, play_slot slot) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, play_of(L));
    lua_insert(L, -2);
    lua_rawseti(L, -2, slot);
    lua_pop(L, 1);
}

#endif
