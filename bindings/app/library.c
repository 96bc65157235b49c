// Where the shipped scripts and shaders are, and loading the Lua half of the library from there.
#include "host.h"

#include "precompiled.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Another release of Lua may refuse the code, and then the source serves.
static bool push_precompiled(lua_State *L, const char *module, uint64_t digest) {
    for (const host_precompiled *known = host_precompiled_library; known->module; known++) {
        if (known->digest == digest && strcmp(known->module, module) == 0) {
            return luaL_loadbufferx(L, (const char *)known->code, known->size, module, "b") ==
                   LUA_OK;
        }
    }
    return false;
}

// A searcher for "nadir" and "nadir.*". Its upvalue is the folder of the shipped scripts.
static int find_library_module(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (strcmp(name, "nadir") != 0 && strncmp(name, "nadir.", 6) != 0) {
        return 0;
    }
    const char *path = lua_pushfstring(L, "%s/nadir/%s.lua", lua_tostring(L, lua_upvalueindex(1)),
                                       luaL_gsub(L, name[5] ? name + 6 : "init", ".", "/"));
    // No Lua string holds it, since the heap that those would grow is slow to touch and to fork.
    static char text[HOST_LARGEST_SOURCE];
    FILE *file = fopen(path, "rb");
    if (!file) {
        lua_pushfstring(L, "no file '%s'", path);
        return 1;
    }
    size_t size = fread(text, 1, sizeof text, file);
    bool whole = feof(file);
    fclose(file);
    if (!whole) {
        luaL_error(L, "cannot read all of %s", path);
    }
    char chunk_name[128];
    snprintf(chunk_name, sizeof chunk_name, SCRIPT_LIBRARY_SOURCE "%s]", name + 5);
    bool loaded = push_precompiled(L, name, host_digest_source(text, size)) ||
                  luaL_loadbufferx(L, text, size, chunk_name, "t") == LUA_OK;
    return loaded ? 1 : lua_error(L);
}

// It is found from the program's own place, so an installed Nadir can be moved.
static void push_data_folder(lua_State *L, const char *name) {
    char program[PATH_MAX], folder[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        luaL_error(L, "cannot find the program's own folder: is /proc mounted?");
    }
    const char *home = dirname(program);
    const char *built = lua_pushfstring(L, "%s/nadir-data/%s", home, name),
               *installed = lua_pushfstring(L, "%s/" NADIR_DATA_FROM_PROGRAM "/%s", home, name);
    if (!realpath(built, folder) && !realpath(installed, folder)) {
        luaL_error(L, "cannot find %s: the program must stay with the rest of what was installed",
                   installed);
    }
    lua_pop(L, 2);
    lua_pushstring(L, folder);
}

void host_open_library(lua_State *L) {
    int host = lua_gettop(L);
    lua_pushliteral(L, NADIR_VERSION);
    lua_setfield(L, host, "version");
    push_data_folder(L, "shaders");
    lua_setfield(L, host, "shader_folder");
    push_data_folder(L, "scripts");
    lua_setfield(L, host, "script_folder");

    // The searcher goes first, so that no file of the user's hides the library.
    lua_getglobal(L, "table");
    lua_getfield(L, -1, "insert");
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    lua_remove(L, -2);
    lua_pushinteger(L, 1);
    lua_getfield(L, host, "script_folder");
    lua_pushcclosure(L, find_library_module, 1);
    lua_call(L, 3, 0);
    lua_settop(L, host);
}
