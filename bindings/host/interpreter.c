// Setting up a Lua state, and loading the Lua half of the library into it.
#include "interpreter.h"

#include "watchdog.h"

#include <limits.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SCRIPT_FOLDER NADIR_DATA_FOLDER "/scripts"

typedef struct script_file {
    FILE *file;
    char piece[4096];
} script_file;

static const char *read_piece(lua_State *L, void *data, size_t *size) {
    (void)L;
    script_file *source = data;
    *size = fread(source->piece, 1, sizeof source->piece, source->file);
    return source->piece;
}

// A searcher for "nadir" and "nadir.*". It goes first, so that no file of the user's hides them.
static int find_library_module(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (strcmp(name, "nadir") != 0 && strncmp(name, "nadir.", 6) != 0) {
        return 0;
    }
    const char *path =
        lua_pushfstring(L, SCRIPT_FOLDER "/nadir/%s.lua", name[5] ? name + 6 : "init");
    script_file source = {.file = fopen(path, "rb")};
    if (!source.file) {
        lua_pushfstring(L, "no file '%s'", path);
        return 1;
    }
    char chunk_name[128];
    snprintf(chunk_name, sizeof chunk_name, SCRIPT_LIBRARY_SOURCE "%s]", name + 5);
    int status = lua_load(L, read_piece, &source, chunk_name, "t");
    fclose(source.file);
    return status == LUA_OK ? 1 : lua_error(L);
}

static int host_is_file(lua_State *L) {
    struct stat status;
    lua_pushboolean(L, stat(luaL_checkstring(L, 1), &status) == 0 && !S_ISDIR(status.st_mode));
    return 1;
}

static int host_real_path(lua_State *L) {
    char path[PATH_MAX];
    lua_pushstring(L, realpath(luaL_checkstring(L, 1), path));
    return 1;
}

static void open_host_module(lua_State *L, const host_options *options) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    script_set_functions(
        L, (luaL_Reg[]){{"is_file", host_is_file}, {"real_path", host_real_path}, {0}});
    host_open_watchdog(L, options->time_limit);
    lua_pushliteral(L, SCRIPT_FOLDER);
    lua_setfield(L, -2, "script_folder");
    lua_setfield(L, -2, "nadir.host");
    lua_pop(L, 1);
}

static void install_searcher(lua_State *L) {
    lua_getglobal(L, "table");
    lua_getfield(L, -1, "insert");
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    lua_remove(L, -2);
    lua_pushinteger(L, 1);
    lua_pushcfunction(L, find_library_module);
    lua_call(L, 3, 0);
    lua_pop(L, 1);
}

void host_push_library_function(lua_State *L, const char *module, const char *name) {
    lua_getglobal(L, "require");
    lua_pushstring(L, module);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

typedef struct job {
    const host_options *options;
    script_context context;
    lua_CFunction body;
    void *data;
} job;

static int set_up_and_run(lua_State *L) {
    job *work = lua_touserdata(L, 1);
    luaL_openlibs(L);
    script_open(L, &work->context);
    open_host_module(L, work->options);
    install_searcher(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "nadir");
    lua_call(L, 1, 0);

    lua_pushcfunction(L, work->body);
    lua_pushlightuserdata(L, work->data);
    lua_call(L, 1, 0);
    return 0;
}

bool host_with_interpreter(const host_options *options, lua_CFunction body, void *data) {
    job work = {
        options,
        {.world_defaults = options->world, .seed = options->seed, .check_time = host_check_time},
        body,
        data};
    lua_State *L = luaL_newstate();
    if (!L) {
        return host_complain(false, "out of memory");
    }
    lua_pushcfunction(L, set_up_and_run);
    lua_pushlightuserdata(L, &work);
    bool ok = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (!ok) {
        host_complain(false, "%s",
                      lua_type(L, -1) == LUA_TSTRING
                          ? lua_tostring(L, -1)
                          : "a script raised an error that is not a string");
    }
    lua_close(L);
    return ok;
}
