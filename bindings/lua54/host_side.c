// The entry point of `require "nadir"` in a stock Lua 5.4. Here, the lua_ functions are the host's.
#include "private_side.h"

static int close_runtime(lua_State *L) {
    module_close_runtime(lua_touserdata(L, 1));
    return 0;
}

// The `require` of the Lua code that the module runs in its host. It takes a module's name, and
// runs that shipped script. Its upvalue is the scripts' own table of globals.
static int run_script(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    const char *path = lua_pushfstring(L, "%s.lua", luaL_gsub(L, name, ".", "/"));
    size_t size;
    const char *text = module_find_script(path, &size);
    if (!text) {
        return luaL_error(L, "nadir: %s is not built in", path);
    }
    if (luaL_loadbufferx(L, text, size, lua_pushfstring(L, "=[%s]", name), "t") != LUA_OK) {
        return lua_error(L);
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    return 1;
}

// Pushes run_script. The globals that it gives are the host's, but for `require`.
static void push_require(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, run_script, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "require");
    lua_remove(L, -2);
}

__attribute__((visibility("default"))) int luaopen_nadir(lua_State *L) {
    luaL_checkversion(L);
    module_endpoint *self = lua_newuserdatauv(L, sizeof *self, 0);
    int endpoint = lua_gettop(L);
    *self = (module_endpoint){NULL, L, LUA_NOREF, module_answer, module_read, module_pop};
    lua_newtable(L);
    lua_pushcfunction(L, close_runtime);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, endpoint);
    nd_error error;
    if (!module_open_runtime(self, &error)) {
        return luaL_error(L, "nadir: %s", error.message);
    }

    // That module returns a function, which takes `send` and gives the handler and a loader.
    push_require(L);
    lua_pushliteral(L, "nadir.remote.host");
    lua_call(L, 1, 1);
    lua_pushvalue(L, endpoint);
    lua_pushcclosure(L, module_send, 1);
    lua_call(L, 1, 2);
    lua_insert(L, -2);
    self->handler = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_call(L, 0, 1);
    return 1;
}
