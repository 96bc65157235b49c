// Opens Lua's `math` library with one function replaced. Lua's own `math.log` divides two rounded
// logarithms, so that `math.log(125, 5)` is not 3.
#include "math/elementary.h"

#include <lauxlib.h>
#include <lualib.h>

// Lua's own luaopen_math, renamed by redirections.cmake.
int vm_stock_open_math(lua_State *L);

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2)) {
        lua_pushnumber(L, vm_log(x));
        return 1;
    }
    double base = luaL_checknumber(L, 2);
    lua_pushnumber(L, base == 2 ? vm_log2(x) : base == 10 ? vm_log10(x) : vm_log_base(x, base));
    return 1;
}

__attribute__((visibility("default"))) int luaopen_math(lua_State *L) {
    vm_stock_open_math(L);
    lua_pushcfunction(L, math_log);
    lua_setfield(L, -2, "log");
    return 1;
}
