// Calls a Lua function for each file that an importer asks for.
#include "file_reader.h"

nd_file_bytes script_check_file_bytes(lua_State *L, int index) {
    nd_file_bytes bytes;
    bytes.start = luaL_checklstring(L, index, &bytes.size);
    return bytes;
}

// Takes the reader function, and a path as a light userdata. Making the path's string can raise, so
// it is done here, inside the protected call.
static int call_reader(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_replace(L, 2);
    lua_call(L, 1, 1);
    return 1;
}

// The importer is on the C stack here, so no Lua error may escape.
nd_file_bytes script_read_file(void *context, const char *path) {
    lua_State *L = context;
    nd_file_bytes bytes = {0};
    lua_pushcfunction(L, call_reader);
    lua_pushvalue(L, 3);
    lua_pushlightuserdata(L, (void *)path);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING) {
        bytes.start = lua_tolstring(L, -1, &bytes.size);
    }
    lua_pop(L, 1);
    return bytes;
}
