// Weak tables, and helpers for Lua's garbage collector and allocator.
#include "lua_memory.h"

void script_push_weak_table(lua_State *L, const char *name, const char *mode) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, name) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_newtable(L);
        lua_pushstring(L, mode);
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, name);
    }
}

void script_report_memory(lua_State *L, size_t bytes) {
    if (bytes >= 1024 && lua_gc(L, LUA_GCISRUNNING) == 1) {
        lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024));
    }
}

// Takes a table, a key and a value.
static int set_item(lua_State *L) {
    lua_rawset(L, 1);
    return 0;
}

bool script_try_rawseti(lua_State *L, lua_Integer key) {
    lua_pushcfunction(L, set_item);
    lua_pushvalue(L, -3);
    lua_pushinteger(L, key);
    lua_rotate(L, -4, -1);
    return lua_pcall(L, 3, 0, 0) == LUA_OK;
}
