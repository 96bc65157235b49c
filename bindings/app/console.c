// The terminal and Ctrl-C, for the program's Lua code.
#include "console.h"
#include "host.h"

static int is_terminal(lua_State *L) {
    lua_pushboolean(L, nd_is_terminal((int)luaL_checkinteger(L, 1)));
    return 1;
}

static int catch_interrupt(lua_State *L) {
    (void)L;
    nd_catch_interrupt();
    return 0;
}

static int is_interrupted(lua_State *L) {
    lua_pushboolean(L, nd_is_interrupted());
    return 1;
}

void host_open_console(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_terminal", is_terminal},
        {"catch_interrupt", catch_interrupt},
        {"is_interrupted", is_interrupted},
        {0},
    };
    script_set_functions(L, functions);
}
