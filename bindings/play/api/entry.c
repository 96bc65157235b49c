// How the public functions enter a play's Lua state, and report errors.
#include "entry.h"

#include "values.h"

#include <stdarg.h>
#include <stdio.h>

void play_take_thread(nd_play *play) {
    nd_use_standard_settings(&play->host_settings.thread);
    play->host_settings.allocator = nd_thread_allocator;
    nd_thread_allocator = (nd_allocator){play->def.allocate, play->def.context};
}

void play_return_thread(nd_play *play) {
    nd_thread_allocator = play->host_settings.allocator;
    nd_restore_settings(&play->host_settings.thread);
}

bool play_fail(nd_play *play, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(play->short_error.message, sizeof play->short_error.message, format, arguments);
    va_end(arguments);
    play->error = play->short_error.message;
    return false;
}

void play_push_method(lua_State *L, const char *name) {
    play_push_slot(L, PLAY_METHODS);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

typedef struct task_call {
    play_task *task;
    void *argument;
} task_call;

static int run_task(lua_State *L) {
    const task_call *call = lua_touserdata(L, 1);
    lua_settop(L, 0);
    call->task(L, call->argument);
    return 0;
}

static void keep_if_string(lua_State *L) {
    if (lua_type(L, -1) == LUA_TSTRING) {
        lua_pushvalue(L, -1);
        play_set_slot(L, PLAY_ERROR);
        play_of(L)->error = lua_tostring(L, -1);
    }
}

// Takes an error, and makes it the play's, with its traceback. A string is kept first, in case
// there is no memory for more.
static int keep_error(lua_State *L) {
    keep_if_string(L);
    host_explain_memory_error(L);
    play_push_method(L, "describe_error");
    lua_insert(L, -2);
    script_push_traceback(L);
    lua_call(L, 2, 1);
    keep_if_string(L);
    return 0;
}

bool play_run(nd_play *play, play_task *task, void *argument) {
    if (play->is_running) {
        return play_fail(play, "a callback cannot run the play that called it");
    }
    lua_State *L = play->L;
    play->is_running = true;
    play->limits.c_stack_start = (uintptr_t)__builtin_frame_address(0);
    play_take_thread(play);
    lua_pushcfunction(L, keep_error);
    lua_pushcfunction(L, run_task);
    lua_pushlightuserdata(L, &(task_call){task, argument});
    bool ok = script_call(L, 1, 0);
    if (!ok) {
        play->error = "a script raised an error that cannot be shown";
        lua_pcall(L, 1, 0, 0);
    }
    lua_settop(L, 0);
    play_return_thread(play);
    play->is_running = false;
    return ok;
}

void play_give_result(lua_State *L, nd_value *result) {
    if (!result) {
        return;
    }
    *result = play_to_value(L, -1);
    if (result->text || result->items) {
        play_set_slot(L, PLAY_RESULT);
    }
}

typedef struct invocation {
    const char *method;
    const nd_value *arguments;
    uint32_t count;
    nd_value *result;
} invocation;

static void invoke(lua_State *L, void *argument) {
    const invocation *call = argument;
    play_push_method(L, call->method);
    for (uint32_t i = 0; i < call->count; i++) {
        play_push_value(L, &call->arguments[i]);
    }
    lua_call(L, (int)call->count, 1);
    play_give_result(L, call->result);
}

bool play_invoke(nd_play *play, const char *method, const nd_value *arguments, uint32_t count,
                 nd_value *result) {
    return play_run(play, invoke, &(invocation){method, arguments, count, result});
}

bool play_read_sized(void *to, size_t size, const void *from, size_t least_size, const char *type,
                     nd_error *error) {
    // No version will be this large, so such a size is memory that was never set.
    const uint32_t largest = 4096;
    uint32_t given = from ? *(const uint32_t *)from : 0;
    const char *problem =
        !from || given < least_size || given > largest ? "its size is not set" : NULL;
    for (size_t at = size; !problem && at < given; at++) {
        problem = ((const char *)from)[at] ? "it uses a field of a later Nadir" : NULL;
    }
    if (problem) {
        error->code = ND_ERROR_ARGUMENT;
        snprintf(error->message, sizeof error->message, "cannot read the %s: %s", type, problem);
        return false;
    }
    memset(to, 0, size);
    memcpy(to, from, given < size ? given : size);
    return true;
}
