// The nadir program: a Lua state, in which scripts/nadir/cli/main.lua does the rest.
#include "host.h"

#include <stdio.h>

static int run(lua_State *L) {
    char **arguments = lua_touserdata(L, 2);
    host_open(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "nadir.cli.main");
    lua_call(L, 1, 1);
    lua_newtable(L);
    for (int i = 1; arguments[0] && arguments[i]; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i);
    }
    if (lua_pcall(L, 1, 1, 0) != LUA_OK) {
        host_explain_memory(L);
        lua_error(L);
    }
    return 1;
}

int main(int argc, char **argv) {
    (void)argc;
    // A line at a time, so that whoever reads through a pipe sees each print as it happens.
    setvbuf(stdout, NULL, _IOLBF, 0);

    script_context context;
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
