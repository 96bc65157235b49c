// The module "nadir.system": files and the clock. See scripts/types/internal/system.lua.
#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

// A file system may keep times to no better than this many seconds.
#define COARSEST_FILE_TIME 2

static int is_file(lua_State *L) {
    struct stat status;
    lua_pushboolean(L, stat(luaL_checkstring(L, 1), &status) == 0 && !S_ISDIR(status.st_mode));
    return 1;
}

static int is_folder(lua_State *L) {
    struct stat status;
    bool found = (lua_toboolean(L, 2) ? lstat : stat)(luaL_checkstring(L, 1), &status) == 0;
    lua_pushboolean(L, found && S_ISDIR(status.st_mode));
    return 1;
}

static int is_taken(lua_State *L) {
    struct stat status;
    lua_pushboolean(L, lstat(luaL_checkstring(L, 1), &status) == 0);
    return 1;
}

static int is_link(lua_State *L) {
    struct stat status;
    lua_pushboolean(L, lstat(luaL_checkstring(L, 1), &status) == 0 && S_ISLNK(status.st_mode));
    return 1;
}

static int real_path(lua_State *L) {
    char path[PATH_MAX];
    lua_pushstring(L, realpath(luaL_checkstring(L, 1), path));
    return 1;
}

static int stamp(lua_State *L) {
    struct stat status;
    if (stat(luaL_checkstring(L, 1), &status) != 0 ||
        llabs((long long)(time(NULL) - status.st_ctime)) <= COARSEST_FILE_TIME) {
        return 0;
    }
    lua_pushfstring(L, "%I %I %I %I", (lua_Integer)status.st_ino, (lua_Integer)status.st_size,
                    (lua_Integer)status.st_ctim.tv_sec, (lua_Integer)status.st_ctim.tv_nsec);
    return 1;
}

static int make_folder(lua_State *L) {
    return luaL_fileresult(L, mkdir(luaL_checkstring(L, 1), 0777) == 0 || errno == EEXIST, NULL);
}

static int close_folder(lua_State *L) {
    DIR **folder = lua_touserdata(L, 1);
    if (*folder) {
        closedir(*folder);
    }
    return 0;
}

static int list_folder(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    DIR **folder = (DIR **)lua_newuserdatauv(L, sizeof(DIR *), 0);
    lua_newtable(L);
    lua_pushcfunction(L, close_folder);
    lua_setfield(L, -2, "__close");
    lua_setmetatable(L, -2);
    *folder = opendir(path);
    if (!*folder) {
        return luaL_fileresult(L, 0, NULL);
    }
    lua_toclose(L, -1);
    lua_newtable(L);
    for (const struct dirent *entry; (entry = readdir(*folder));) {
        if (entry->d_name[0] != '.') {
            lua_pushstring(L, entry->d_name);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    return 1;
}

// FNV-1a, by Fowler, Noll and Vo.
static int digest(lua_State *L) {
    size_t length;
    const char *text = luaL_checklstring(L, 1, &length);
    uint64_t sum = (uint64_t)luaL_optinteger(L, 2, (lua_Integer)0xcbf29ce484222325u);
    for (size_t i = 0; i < length; i++) {
        sum = (sum ^ (unsigned char)text[i]) * 0x100000001b3u;
    }
    lua_pushinteger(L, (lua_Integer)sum);
    return 1;
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int read_clock(lua_State *L) {
    lua_pushnumber(L, seconds_now());
    return 1;
}

static int take_nap(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    struct timespec left = {0, seconds > 0 ? (long)(1e9 * (seconds < 0.9 ? seconds : 0.9)) : 0};
    while (left.tv_nsec > 0 && nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
    return 0;
}

void script_set_system_functions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_file", is_file},         {"is_folder", is_folder},     {"is_taken", is_taken},
        {"is_link", is_link},         {"real_path", real_path},     {"stamp", stamp},
        {"make_folder", make_folder}, {"list_folder", list_folder}, {"digest", digest},
        {"clock", read_clock},        {"sleep", take_nap},          {0},
    };
    script_set_functions(L, functions);
}
