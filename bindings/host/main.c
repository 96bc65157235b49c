// The nadir program: a Lua state, in which scripts/nadir/cli/main.lua does the rest.
#include "host.h"

#include <lualib.h>
#include <stdio.h>

static int run(lua_State *L) {
    char **arguments = lua_touserdata(L, 2);
    luaL_openlibs(L);
    script_open(L, lua_touserdata(L, 1));

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    host_open_library(L);
    host_open_system(L);
    host_open_processes(L);
    host_open_watchdog(L);
    lua_setfield(L, -2, "nadir.host");

    lua_getglobal(L, "require");
    lua_pushliteral(L, "nadir.cli.main");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 1; arguments[0] && arguments[i]; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv) {
    (void)argc;
    // A line at a time, so that whoever reads through a pipe sees each print as it happens.
    setvbuf(stdout, NULL, _IOLBF, 0);

    script_context context = {.world_defaults = nd_world_defaults(), .check_time = host_check_time};
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("nadir: out of memory\n", stderr);
        return 1;
    }
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, &context);
    lua_pushlightuserdata(L, (void *)argv);
    bool ok = lua_pcall(L, 2, 1, 0) == LUA_OK;
    int status = ok ? (int)lua_tointeger(L, -1) : 1;
    if (!ok) {
        fprintf(stderr, "nadir: %s\n",
                lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1)
                                               : "a script raised an error that is not a string");
    }
    lua_close(L);
    return status;
}
