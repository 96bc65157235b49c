// Makes errors that point at the user's line, and tracebacks that show only the user's functions.
#include "script_error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The registry's keys for the last error that script_call caught, and for its traceback.
#define LAST_ERROR "nadir.last_error"
#define LAST_TRACEBACK "nadir.last_traceback"

#define MAX_TRACEBACK_LINES 10
// The search for the user's functions stops at this depth, so that an error in a runaway recursion
// is still quick to report.
#define MAX_SEARCHED_LEVELS 200

// Searches the call stack outward from `*level`, for a Lua function that is not the library's. If
// there is one, it sets `*level` and `*frame` to that function and returns true.
static bool find_user_frame(lua_State *L, int *level, lua_Debug *frame) {
    for (; *level < MAX_SEARCHED_LEVELS && lua_getstack(L, *level, frame); ++*level) {
        lua_getinfo(L, "Sln", frame);
        if (frame->currentline > 0 &&
            strncmp(frame->source, SCRIPT_LIBRARY_SOURCE, strlen(SCRIPT_LIBRARY_SOURCE)) != 0) {
            return true;
        }
    }
    return false;
}

static const char *file_of(const lua_Debug *frame) {
    return frame->source[0] == '@' ? frame->source + 1 : frame->short_src;
}

void script_push_location(lua_State *L) {
    lua_Debug frame;
    int level = 0;
    if (find_user_frame(L, &level, &frame)) {
        lua_pushfstring(L, "%s:%d: ", file_of(&frame), frame.currentline);
    } else {
        lua_pushliteral(L, "");
    }
}

void script_fail(lua_State *L, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    luaL_checkstack(L, 4, NULL);
    const char *name = lua_tostring(L, lua_upvalueindex(1));
    script_push_location(L);
    lua_pushfstring(L, "%s%s%s", name ? name : "", name ? ": " : "", message);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

const char *script_type_name(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNONE) {
        return "nothing";
    }
    return luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1)
                                                                : luaL_typename(L, index);
}

void script_fail_type(lua_State *L, int index, const char *name, const char *wanted) {
    script_fail(L, "%s must be %s, got %s", name, wanted, script_type_name(L, index));
}

void script_require_writable(lua_State *L) {
    if (script_context_of(L)->read_only) {
        script_fail(
            L,
            "a camera or draw function cannot change the simulation: do this in a step function");
    }
}

void script_push_traceback_of(lua_State *L, lua_State *thread) {
    lua_Debug frame;
    lua_pushliteral(L, "");
    for (int level = 0, lines = 0;
         lines < MAX_TRACEBACK_LINES && find_user_frame(thread, &level, &frame); level++, lines++) {
        lua_pushfstring(L, "\n  at %s:%d%s%s", file_of(&frame), frame.currentline,
                        frame.name ? ", in " : "", frame.name ? frame.name : "");
        lua_concat(L, 2);
    }
}

void script_save_traceback(lua_State *L, int error) {
    lua_setfield(L, LUA_REGISTRYINDEX, LAST_TRACEBACK);
    lua_pushvalue(L, error);
    lua_setfield(L, LUA_REGISTRYINDEX, LAST_ERROR);
}

// The message handler of script_call. It saves the traceback, and leaves the error as it is.
static int record_traceback(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, LAST_ERROR);
    bool is_rethrown = lua_rawequal(L, 1, -1);
    lua_settop(L, 1);
    if (is_rethrown) {
        return 1;
    }
    script_push_traceback_of(L, L);
    script_save_traceback(L, 1);
    return 1;
}

bool script_call(lua_State *L, int argument_count, int result_count) {
    int handler = lua_gettop(L) - argument_count;
    lua_pushcfunction(L, record_traceback);
    lua_insert(L, handler);
    int status = lua_pcall(L, argument_count, result_count, handler);
    lua_remove(L, handler);
    return status == LUA_OK;
}

void script_push_traceback(lua_State *L) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, LAST_TRACEBACK) != LUA_TSTRING) {
        lua_pop(L, 1);
        lua_pushliteral(L, "");
    }
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, LAST_ERROR);
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, LAST_TRACEBACK);
}
