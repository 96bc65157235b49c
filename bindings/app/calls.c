// The standard functions that catch errors or enter coroutines, in forms that keep to the limits.
#include "host.h"

#include <stdint.h>

// Bytes of the C stack that nested coroutines may take. Lua 5.4.4 does not count how deeply
// coroutine.close nests.
#define MOST_C_STACK (1 << 20)

static uintptr_t stack_start;

// Under the results are `kept` values of the call's own, and then `true`.
static int finish_protected_call(lua_State *L, int status, lua_KContext kept) {
    if (status == LUA_OK || status == LUA_YIELD) {
        return lua_gettop(L) - (int)kept;
    }
    host_explain_memory(L);
    lua_pushboolean(L, false);
    lua_insert(L, -2);
    return 2;
}

static int protected_call(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, true);
    lua_insert(L, 1);
    int status = lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, 0, finish_protected_call);
    return finish_protected_call(L, status, 0);
}

// The handler of an error that a hook raised runs with no hooks, so nothing could stop it.
static int handle_unless_overdue(lua_State *L) {
    if (!host_is_overdue()) {
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_insert(L, 1);
        lua_call(L, 1, 1);
    }
    return 1;
}

static int protected_call_with_handler(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_remove(L, 2);
    lua_pushcclosure(L, handle_unless_overdue, 1);
    lua_pushboolean(L, true);
    lua_rotate(L, 1, 2);
    int status = lua_pcallk(L, lua_gettop(L) - 3, LUA_MULTRET, 1, 1, finish_protected_call);
    return finish_protected_call(L, status, 1);
}

// A hook belongs to one coroutine, so the functions that enter one must say which is running.
// Upvalue 1 is Lua's own function. Upvalue 2, if there is one, is the coroutine that it enters.
static int enter_coroutine(lua_State *L) {
    lua_State *thread = lua_tothread(L, lua_upvalueindex(2));
    if (!thread) {
        luaL_checktype(L, 1, LUA_TTHREAD);
        thread = lua_tothread(L, 1);
    }
    if ((uintptr_t)__builtin_frame_address(0) < stack_start - MOST_C_STACK) {
        luaL_error(L, "C stack overflow");
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    return host_call_into(L, thread);
}

static int wrap_coroutine(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_getupvalue(L, -1, 1);
    lua_pushcclosure(L, enter_coroutine, 2);
    return 1;
}

static void wrap(lua_State *L, const char *name, lua_CFunction wrapper) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, wrapper, 1);
    lua_setfield(L, -2, name);
}

void host_open_calls(lua_State *L) {
    stack_start = (uintptr_t)__builtin_frame_address(0);
    lua_register(L, "pcall", protected_call);
    lua_register(L, "xpcall", protected_call_with_handler);
    lua_getglobal(L, "coroutine");
    wrap(L, "resume", enter_coroutine);
    wrap(L, "close", enter_coroutine);
    wrap(L, "wrap", wrap_coroutine);
    lua_pop(L, 1);
}
