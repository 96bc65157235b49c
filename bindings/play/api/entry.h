// How the public functions enter a play's Lua state, and report errors.
#ifndef PLAY_ENTRY_H
#define PLAY_ENTRY_H

#include "play_data.h"

// These two go between the host's thread settings and allocator, and the play's.
void play_take_thread(nd_play *play);
void play_return_thread(nd_play *play);

// Work that may raise a Lua error.
typedef void play_task(lua_State *L, void *argument);

// Runs a task in protected mode. If it raises, returns false and sets the play's error.
bool play_run(nd_play *play, play_task *task, void *argument);

// Pushes a function of the module nadir.embed.methods.
void play_push_method(lua_State *L, const char *name);

// Calls a function of that module, as a task. `result` may be NULL.
bool play_invoke(nd_play *play, const char *method, const nd_value *arguments, uint32_t count,
                 nd_value *result);

// Like play_invoke, with the arguments written out.
#define PLAY_INVOKE(play, method, result, ...)                                                     \
    play_invoke(play, method, (nd_value[]){__VA_ARGS__},                                           \
                sizeof((nd_value[]){__VA_ARGS__}) / sizeof(nd_value), result)

// Gives the host the value on top of the stack, unless `result` is NULL.
void play_give_result(lua_State *L, nd_value *result);

// Sets the play's error from a printf format, and returns false.
__attribute__((format(printf, 2, 3))) bool play_fail(nd_play *play, const char *format, ...);

// Copies a struct of the host's that starts with its own size, and zeroes what the host's version
// lacks. Fails if the size is under `least_size`, or if a field that this version lacks is set.
bool play_read_sized(void *to, size_t size, const void *from, size_t least_size, const char *type,
                     nd_error *error);

#endif
