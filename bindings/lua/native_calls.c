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

static int native_traceback_of(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    script_push_traceback_of(L, lua_tothread(L, 1));
    return 1;
}

// Takes an error and its traceback.
static int native_raise(lua_State *L) {
    luaL_checktype(L, 2, LUA_TSTRING);
    lua_settop(L, 2);
    script_save_traceback(L, 1);
    return lua_error(L);
}

// Like pcall, but an error's traceback is returned after its message.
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

// Calls its first argument with the others. If that raises, the error passes on, and its traceback
// is saved for a native_try further out.
static int native_call_with_traceback(lua_State *L) {
    script_check_function(L, 1, "the first argument");
    return script_call(L, lua_gettop(L) - 1, LUA_MULTRET) ? lua_gettop(L) : lua_error(L);
}

// Takes (blend, function, ...), and calls the function with script_context.read_only set.
static int native_call_read_only(lua_State *L) {
    script_context *context = script_context_of(L);
    float blend = script_check_float(L, 1, "blend"), previous_blend = context->blend;
    script_check_function(L, 2, "the second argument");
    bool was_read_only = context->read_only;
    context->read_only = true;
    context->blend = blend;
    bool ok = script_call(L, lua_gettop(L) - 2, 0);
    context->read_only = was_read_only;
    context->blend = previous_blend;
    return ok ? 0 : lua_error(L);
}

static int native_is_read_only(lua_State *L) {
    lua_pushboolean(L, script_context_of(L)->read_only);
    return 1;
}

// Calls the function in upvalue 1. A tail call to a Lua function removes the caller from the call
// stack, so an error could not give the user's line. A tail call to a C function, such as this one,
// does not.
static int call_keeping_caller(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

// Like call_keeping_caller, for a method with a cache. Upvalue 2 is the name of the cache. A call
// with the arguments (self, key) returns self[cache][key] if that is set, and does not enter Lua.
static int call_unless_cached(lua_State *L) {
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

// Takes a function and an optional name of a cache, and returns the function wrapped in a C
// closure.
static int native_api_function(lua_State *L) {
    script_check_function(L, 1, "the argument");
    lua_settop(L, 2);
    lua_pushcclosure(L, lua_isnil(L, 2) ? call_keeping_caller : call_unless_cached, 2);
    return 1;
}

void script_open_native_calls(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"location", native_location},
        {"traceback_of", native_traceback_of},
        {"raise", native_raise},
        {"try", native_try},
        {"call_with_traceback", native_call_with_traceback},
        {"call_read_only", native_call_read_only},
        {"is_read_only", native_is_read_only},
        {"api_function", native_api_function},
        {0},
    };
    script_set_functions(L, functions);
}
