// Lets `require` find the Lua half of the library: "nadir" and "nadir.*".
#include "library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The searcher's upvalues.
#define SCRIPT_FOLDER lua_upvalueindex(1)
#define PRECOMPILED lua_upvalueindex(2)
#define EMBEDDED lua_upvalueindex(3)

// Pushes the module's bytecode as a function, if the list has it for exactly this source text.
// Another release of Lua may refuse the bytecode. The caller then compiles the source.
static bool push_precompiled(lua_State *L, const char *module, const char *text, size_t size) {
    const script_precompiled *known = lua_touserdata(L, PRECOMPILED);
    for (; known && known->module; known++) {
        if (strcmp(known->module, module) == 0) {
            return known->digest == script_digest_source(text, size) &&
                   luaL_loadbufferx(L, (const char *)known->code, known->size, module, "b") ==
                       LUA_OK;
        }
    }
    return false;
}

// Pushes a module's function, or returns false and pushes the error. It does not raise.
static bool compile(lua_State *L, const char *module, const char *chunk_name, const char *text,
                    size_t size) {
    return push_precompiled(L, module, text, size) ||
           luaL_loadbufferx(L, text, size, chunk_name, "t") == LUA_OK;
}

// An entry for `package.searchers`.
static int find_library_module(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (strcmp(name, "nadir") != 0 && strncmp(name, "nadir.", 6) != 0) {
        return 0;
    }
    const char *relative =
        lua_pushfstring(L, "nadir/%s.lua", luaL_gsub(L, name[5] ? name + 6 : "init", ".", "/"));
    const char *path = lua_pushfstring(L, "%s/%s", lua_tostring(L, SCRIPT_FOLDER), relative);
    const char *chunk_name = lua_pushfstring(L, SCRIPT_LIBRARY_SOURCE "%s]", name + 5);
    const script_embedded_file *embedded = lua_touserdata(L, EMBEDDED);
    const script_embedded_file *found = embedded ? script_find_embedded(embedded, relative) : NULL;
    if (found) {
        size_t size = (size_t)(found->end - found->start);
        return compile(L, name, chunk_name, found->start, size) ? 1 : lua_error(L);
    }
    FILE *file = embedded ? NULL : fopen(path, "rb");
    if (!file) {
        lua_pushfstring(L, "no file '%s'", path);
        return 1;
    }
    // The text stays out of Lua's heap, since growing that slows start-up. Nothing raises a Lua
    // error before it is freed.
    char *text = malloc(SCRIPT_LARGEST_SOURCE);
    size_t size = text ? fread(text, 1, SCRIPT_LARGEST_SOURCE, file) : 0;
    bool whole = feof(file);
    fclose(file);
    bool loaded = whole && compile(L, name, chunk_name, text, size);
    free(text);
    if (!whole) {
        luaL_error(L, "cannot read all of %s", path);
    }
    return loaded ? 1 : lua_error(L);
}

void script_add_library_searcher(lua_State *L, const char *script_folder,
                                 const script_embedded_file *embedded,
                                 const script_precompiled *precompiled) {
    // The searcher goes first, so that no file of the user's hides the library.
    lua_getglobal(L, "table");
    lua_getfield(L, -1, "insert");
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    lua_remove(L, -2);
    lua_pushinteger(L, 1);
    lua_pushstring(L, script_folder);
    lua_pushlightuserdata(L, (void *)precompiled);
    lua_pushlightuserdata(L, (void *)embedded);
    lua_pushcclosure(L, find_library_module, 3);
    lua_call(L, 3, 0);
    lua_pop(L, 1);
}
