// The module "nadir.system": files and the clock. See scripts/types/internal/system.lua.
#include "system.h"

#include "clock.h"
#include "file_system.h"

#include <stdlib.h>
#include <time.h>

// The coarsest resolution of file times, in seconds, which is FAT's. A file that changed more
// recently than this could change again and keep the same time.
#define FILE_TIME_RESOLUTION 2

// The longest that `sleep` blocks, in seconds, so that its caller soon notices Ctrl-C.
#define MAX_SLEEP_SECONDS 0.9

static int is_file(lua_State *L) {
    lua_pushboolean(L, nd_stat(luaL_checkstring(L, 1)).type == ND_FILE_OTHER);
    return 1;
}

static int is_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    nd_file_status status = lua_toboolean(L, 2) ? nd_stat_link(path) : nd_stat(path);
    lua_pushboolean(L, status.type == ND_FILE_FOLDER);
    return 1;
}

static int is_taken(lua_State *L) {
    lua_pushboolean(L, nd_stat_link(luaL_checkstring(L, 1)).type != ND_FILE_MISSING);
    return 1;
}

static int is_link(lua_State *L) {
    lua_pushboolean(L, nd_stat_link(luaL_checkstring(L, 1)).type == ND_FILE_LINK);
    return 1;
}

static int real_path(lua_State *L) {
    nd_path real;
    lua_pushstring(L, nd_real_path(luaL_checkstring(L, 1), &real) ? real.text : NULL);
    return 1;
}

static int file_stamp(lua_State *L) {
    nd_file_status status = nd_stat(luaL_checkstring(L, 1));
    if (status.type == ND_FILE_MISSING ||
        llabs((long long)time(NULL) - status.change_seconds) <= FILE_TIME_RESOLUTION) {
        return 0;
    }
    lua_pushfstring(L, "%I %I %I %I", (lua_Integer)status.id, (lua_Integer)status.size,
                    (lua_Integer)status.change_seconds, (lua_Integer)status.change_nanoseconds);
    return 1;
}

// Returns the value on top of the stack, or nil and the cause if there is one.
static int return_top_or_failure(lua_State *L, const char *cause) {
    if (!cause) {
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, cause);
    return 2;
}

static int make_folder(lua_State *L) {
    const char *cause = nd_make_folder(luaL_checkstring(L, 1));
    lua_pushboolean(L, true);
    return return_top_or_failure(L, cause);
}

// Takes a list, and a C string as a light userdata. Returns the list, with the string appended.
static int append_string(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_rawseti(L, 1, (lua_Integer)lua_rawlen(L, 1) + 1);
    lua_settop(L, 1);
    return 1;
}

// Appends a name to the list on top of the stack, unless it is hidden. If memory runs out, the
// error takes the list's place, to be raised once the listing has been freed.
static bool append_visible_name(void *context, const char *name) {
    lua_State *L = context;
    if (name[0] == '.') {
        return true;
    }
    lua_pushcfunction(L, append_string);
    lua_insert(L, -2);
    lua_pushlightuserdata(L, (void *)name);
    return lua_pcall(L, 2, 1, 0) == LUA_OK;
}

static int list_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_newtable(L);
    const char *cause = nd_list_folder(path, append_visible_name, L);
    return lua_istable(L, -1) ? return_top_or_failure(L, cause) : lua_error(L);
}

// The 64-bit FNV-1a hash, by Fowler, Noll and Vo. The second argument continues an earlier hash.
static int digest(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    uint64_t hash = (uint64_t)luaL_optinteger(L, 2, (lua_Integer)0xcbf29ce484222325u);
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3u;
    }
    lua_pushinteger(L, (lua_Integer)hash);
    return 1;
}

static int read_clock(lua_State *L) {
    lua_pushnumber(L, nd_clock_seconds());
    return 1;
}

static int sleep_briefly(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    if (seconds > 0) {
        nd_sleep(seconds < MAX_SLEEP_SECONDS ? seconds : MAX_SLEEP_SECONDS);
    }
    return 0;
}

void script_set_system_functions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_file", is_file},         {"is_folder", is_folder},     {"is_taken", is_taken},
        {"is_link", is_link},         {"real_path", real_path},     {"stamp", file_stamp},
        {"make_folder", make_folder}, {"list_folder", list_folder}, {"digest", digest},
        {"clock", read_clock},        {"sleep", sleep_briefly},     {0},
    };
    script_set_functions(L, functions);
}
