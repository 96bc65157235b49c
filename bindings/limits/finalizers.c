// The sandbox's setmetatable, which refuses a metatable that has __gc. A finalizer can run inside
// any call that allocates, where a binding does not expect a script to run. Lua also disables hooks
// in a finalizer, so the watchdog could not stop one.
#include "script_limits.h"

static int set_metatable(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_argexpected(L, lua_isnil(L, 2) || lua_istable(L, 2), 2, "nil or table");
    if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) {
        luaL_error(L, "cannot change a protected metatable");
    }
    if (lua_istable(L, 2) && (lua_pushliteral(L, "__gc"), lua_rawget(L, 2) != LUA_TNIL)) {
        script_fail(L, "scripts cannot use __gc without --trusted");
    }
    lua_settop(L, 2);
    lua_setmetatable(L, 1);
    return 1;
}

// Replaces the real global, so the library's calls are checked too. A script can reach some of the
// library's metatables, and could add __gc to one.
static int refuse_finalizers(lua_State *L) {
    lua_pushglobaltable(L);
    script_set_functions(L, (luaL_Reg[]){{"setmetatable", set_metatable}, {0}});
    return 0;
}

void host_open_finalizers(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"refuse_finalizers", refuse_finalizers}, {0}});
}
