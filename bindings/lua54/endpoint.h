// Passes calls between two Lua states that belong to different copies of Lua.
//
// The module holds a private Lua, and runs inside its host's. This header is compiled once against
// each. Neither side ever touches the other's state but through the other's functions here, none of
// which raises an error, so an error never unwinds through the wrong Lua. Only nil, booleans,
// numbers and strings can cross. scripts/nadir/remote/ encodes all other values as strings.
#ifndef MODULE_ENDPOINT_H
#define MODULE_ENDPOINT_H

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

typedef struct module_scalar {
    int type;
    bool is_integer;
    lua_Integer integer; // Or a boolean.
    lua_Number number;
    const char *text;
    size_t length;
} module_scalar;

typedef struct module_endpoint {
    struct module_endpoint *peer; // NULL once the private state has been closed.
    lua_State *L;                 // The thread that is waiting for the peer, or the main one.
    int handler;                  // A reference to the Lua function that answers the peer.

    // Calls the handler with the top `*count` values on the peer's stack. Leaves its results, or
    // else an error, on this stack, and sets `*count` to how many there are.
    bool (*answer)(struct module_endpoint *self, int *count);
    // `index` counts back from the top of the stack, as Lua's negative indices do.
    module_scalar (*read)(const struct module_endpoint *self, int index);
    void (*pop)(struct module_endpoint *self, int count);
} module_endpoint;

static inline module_scalar module_read(const module_endpoint *self, int index) {
    lua_State *L = self->L;
    module_scalar value = {.type = lua_type(L, index), .is_integer = lua_isinteger(L, index)};
    if (value.type == LUA_TSTRING) {
        value.text = lua_tolstring(L, index, &value.length);
    } else {
        value.integer = value.is_integer ? lua_tointeger(L, index) : lua_toboolean(L, index);
        value.number = lua_tonumber(L, index);
    }
    return value;
}

static inline void module_pop(module_endpoint *self, int count) {
    lua_pop(self->L, count);
}

// Pushes copies of the top `count` values on the peer's stack.
static inline void module_push_copies(lua_State *L, const module_endpoint *peer, int count) {
    luaL_checkstack(L, count + 1, "too many values");
    for (int index = -count; index < 0; index++) {
        module_scalar value = peer->read(peer, index);
        if (value.type == LUA_TSTRING) {
            lua_pushlstring(L, value.text, value.length);
        } else if (value.is_integer) {
            lua_pushinteger(L, value.integer);
        } else if (value.type == LUA_TNUMBER) {
            lua_pushnumber(L, value.number);
        } else if (value.type == LUA_TBOOLEAN) {
            lua_pushboolean(L, value.integer != 0);
        } else {
            lua_pushnil(L);
        }
    }
}

// Takes the endpoint and the number of the peer's arguments.
static inline int module_call_handler(lua_State *L) {
    const module_endpoint *self = lua_touserdata(L, 1);
    int count = (int)lua_tointeger(L, 2);
    lua_settop(L, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, self->handler);
    module_push_copies(L, self->peer, count);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L);
}

static inline bool module_answer(module_endpoint *self, int *count) {
    lua_State *L = self->L;
    int top = lua_gettop(L);
    if (!lua_checkstack(L, 3)) {
        *count = 0;
        return false;
    }
    lua_pushcfunction(L, module_call_handler);
    lua_pushlightuserdata(L, self);
    lua_pushinteger(L, *count);
    bool ok = lua_pcall(L, 2, LUA_MULTRET, 0) == LUA_OK;
    *count = lua_gettop(L) - top;
    return ok;
}

// Takes the peer and the number of its results.
static inline int module_take_results(lua_State *L) {
    int count = (int)lua_tointeger(L, 2);
    module_push_copies(L, lua_touserdata(L, 1), count);
    return count;
}

// The Lua function that calls the peer's handler. Its upvalue is its own endpoint.
static inline int module_send(lua_State *L) {
    module_endpoint *self = lua_touserdata(L, lua_upvalueindex(1)), *peer = self->peer;
    if (!peer) {
        return luaL_error(L, "nadir: the module has been closed");
    }
    lua_State *outer = self->L;
    int count = lua_gettop(L);
    self->L = L;
    bool ok = peer->answer(peer, &count);
    self->L = outer;

    // The peer's stack must be put back even if this side runs out of memory.
    lua_settop(L, 0);
    lua_pushcfunction(L, module_take_results);
    lua_pushlightuserdata(L, peer);
    lua_pushinteger(L, count);
    ok = lua_pcall(L, 2, LUA_MULTRET, 0) == LUA_OK && ok;
    peer->pop(peer, count);
    if (!ok && lua_gettop(L) == 0) {
        lua_pushliteral(L, "stack overflow");
    }
    return ok ? lua_gettop(L) : lua_error(L);
}

#endif
