// The functions of "nadir.native" that call other Lua functions: with a traceback, with the
// simulation read-only, or with errors that keep the user's line. Each is described in
// scripts/types/internal/native.lua.
#include "arguments.h"
#include "functions.h"
#include "registration.h"

static int native_location(lua_State *L) {
    script_push_location(L);
    return 1;
}

static int native_try(lua_State *L) {
    script_check_function(L, 1, "the first argument");
    bool ok = script_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    luaL_checkstack(L, 3, NULL);
    lua_pushboolean(L, ok);
    lua_insert(L, 1);
    if (!ok) {
        script_push_traceback(L);
    }
    return lua_gettop(L);
}

// call(fn, ...) calls `fn`. If that raises, the traceback is kept for a `try` further out.
static int native_call(lua_State *L) {
    script_check_function(L, 1, "the first argument");
    return script_call(L, lua_gettop(L) - 1, LUA_MULTRET) ? lua_gettop(L) : lua_error(L);
}

static int native_observe(lua_State *L) {
    script_context *context = script_context_of(L);
    float blend = script_check_float(L, 1, "blend"), outer_blend = context->blend;
    script_check_function(L, 2, "the second argument");
    bool outer = context->read_only;
    context->read_only = true;
    context->blend = blend;
    bool ok = script_call(L, lua_gettop(L) - 2, 0);
    context->read_only = outer;
    context->blend = outer_blend;
    return ok ? 0 : lua_error(L);
}

static int native_is_observing(lua_State *L) {
    lua_pushboolean(L, script_context_of(L)->read_only);
    return 1;
}

// Calls the function in its upvalue. A Lua function that is tail-called loses its caller's line,
// and a C function does not.
static int call_keeping_caller(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

// Upvalue 2 names a field of the first argument: a table that may have the result for the second.
static int recall_or_call(lua_State *L) {
    int count = lua_gettop(L);
    if (count == 2 && lua_istable(L, 1)) {
        lua_pushvalue(L, lua_upvalueindex(2));
        if (lua_rawget(L, 1) == LUA_TTABLE) {
            lua_pushvalue(L, 2);
            if (lua_rawget(L, 3) != LUA_TNIL) {
                return 1;
            }
        }
        lua_settop(L, count);
    }
    return call_keeping_caller(L);
}

static int native_entry(lua_State *L) {
    script_check_function(L, 1, "the argument");
    lua_settop(L, 2);
    lua_pushcclosure(L, lua_isnil(L, 2) ? call_keeping_caller : recall_or_call, 2);
    return 1;
}

void script_open_native_calls(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"location", native_location},
        {"try", native_try},
        {"call", native_call},
        {"observe", native_observe},
        {"is_observing", native_is_observing},
        {"entry", native_entry},
        {0},
    };
    script_set_functions(L, functions);
}
