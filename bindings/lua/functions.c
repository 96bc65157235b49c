// Registers C functions as closures that know their own names.
#include "functions.h"

void script_set_functions(lua_State *L, const luaL_Reg *functions) {
    for (; functions && functions->name; functions++) {
        lua_pushstring(L, functions->name);
        lua_pushcclosure(L, functions->func, 1);
        lua_setfield(L, -2, functions->name);
    }
}

void script_set_native_function(lua_State *L, const char *name, const char *public_name,
                                lua_CFunction function) {
    lua_pushstring(L, public_name);
    lua_pushcclosure(L, function, 1);
    lua_setfield(L, -2, name);
}
