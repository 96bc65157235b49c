// Calls that the time and memory limits must know about: guarded calls, and replacements for the
// standard functions that catch errors or enter a coroutine.
#include "script_limits.h"

// Bytes of the C stack that nested coroutines may use. Lua 5.4.4 does not count how deeply
// coroutine.close nests, so it would overflow the stack.
#define MAX_C_STACK_BYTES (1 << 20)

// The continuation of pcall and xpcall. The stack holds `own_values` that are not to be returned,
// then `true`, and then the results or the error.
static int finish_protected_call(lua_State *L, int status, lua_KContext own_values) {
    if (status == LUA_OK || status == LUA_YIELD) {
        return lua_gettop(L) - (int)own_values;
    }
    host_explain_memory_error(L);
    lua_pushboolean(L, false);
    lua_insert(L, -2);
    return 2;
}

// The stack holds the message handler if there is one, then `true`, the function and its arguments.
// watchdog.c explains why lua_pcallk must follow a safepoint.
static inline int start_protected_call(lua_State *L, bool has_handler) {
    int handler = has_handler ? 1 : 0; // Its stack index, and so also the count of own values.
    host_safepoint(&host_limits_of(L)->watchdog, true);
    int status = lua_pcallk(L, lua_gettop(L) - handler - 2, LUA_MULTRET, handler, handler,
                            finish_protected_call);
    return finish_protected_call(L, status, handler);
}

static int replacement_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, true);
    lua_insert(L, 1);
    return start_protected_call(L, false);
}

// Calls a script's message handler, which is upvalue 1, unless time is up. Lua disables hooks in
// the handler of an error that a hook raised, so the watchdog could not stop a loop there.
static int call_handler_if_time_remains(lua_State *L) {
    if (!host_exceeded_limit(&host_limits_of(L)->watchdog.limits, 0)) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_insert(L, 1);
        lua_call(L, 1, 1);
    }
    return 1;
}

static int replacement_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_remove(L, 2);
    lua_pushcclosure(L, call_handler_if_time_remains, 1);
    lua_pushboolean(L, true);
    lua_rotate(L, 1, 2);
    return start_protected_call(L, true);
}

// Calls the function at stack index 2 with the values above it, and returns its results. Meanwhile
// the watchdog takes `coroutine` to be the one that is running, and applies `limit` if there is
// one.
static int call_watched(lua_State *L, lua_State *coroutine, host_time_limit *limit) {
    host_watchdog *watchdog = &host_limits_of(L)->watchdog;
    lua_State *outer = host_watchdog_enter(watchdog, L, coroutine, limit);
    bool ok = script_call(L, lua_gettop(L) - 2, LUA_MULTRET);
    host_watchdog_leave(watchdog, outer, limit);
    if (!ok) {
        host_explain_memory_error(L);
        lua_error(L);
    }
    return lua_gettop(L) - 1;
}

// Each coroutine has a hook of its own, so the watchdog must be told which is running. Upvalue 1 is
// Lua's own function. The coroutine is upvalue 2 if there is one, or else the first argument.
static int enter_coroutine(lua_State *L) {
    bool is_wrapped = lua_isthread(L, lua_upvalueindex(2));
    if (!is_wrapped) {
        luaL_checktype(L, 1, LUA_TTHREAD);
    }
    if ((uintptr_t)__builtin_frame_address(0) <
        host_limits_of(L)->c_stack_start - MAX_C_STACK_BYTES) {
        luaL_error(L, "C stack overflow");
    }
    // The coroutine stays at index 1, so that it is not collected while the watchdog points to it.
    lua_pushvalue(L, is_wrapped ? lua_upvalueindex(2) : 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_rotate(L, 1, 2);
    return call_watched(L, lua_tothread(L, 1), NULL);
}

// Upvalue 1 is Lua's own coroutine.wrap. The function that it returns has its coroutine as its
// first upvalue.
static int replacement_wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_getupvalue(L, -1, 1);
    lua_pushcclosure(L, enter_coroutine, 2);
    return 1;
}

// Replaces a function in the table on top of the stack. The replacement's upvalue is the original.
static void replace_function(lua_State *L, const char *name, lua_CFunction replacement) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, replacement, 1);
    lua_setfield(L, -2, name);
}

static double check_seconds(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, seconds >= 0 && seconds <= HOST_MAX_LIMIT_SECONDS, 1, "out of range");
    return seconds;
}

// host.guard(fn, ...)
static int call_with_time_limit(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushnil(L);
    lua_insert(L, 1);
    return call_watched(L, L, &host_limits_of(L)->watchdog.limits.call);
}

// host.limit(seconds, fn, ...)
static int call_with_timeout(lua_State *L) {
    host_time_limit *limit = &host_limits_of(L)->watchdog.limits.scenario;
    limit->seconds = check_seconds(L);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    return call_watched(L, L, limit);
}

static int set_time_limit(lua_State *L) {
    host_set_call_seconds(&host_limits_of(L)->watchdog.limits, check_seconds(L));
    return 0;
}

void host_open_calls(lua_State *L) {
    host_limits_of(L)->c_stack_start = (uintptr_t)__builtin_frame_address(0);
    script_set_functions(L, (luaL_Reg[]){{"guard", call_with_time_limit},
                                         {"limit", call_with_timeout},
                                         {"set_time_limit", set_time_limit},
                                         {0}});
    lua_register(L, "pcall", replacement_pcall);
    lua_register(L, "xpcall", replacement_xpcall);
    lua_getglobal(L, "coroutine");
    replace_function(L, "resume", enter_coroutine);
    replace_function(L, "close", enter_coroutine);
    replace_function(L, "wrap", replacement_wrap);
    lua_pop(L, 1);
}
