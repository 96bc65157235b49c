// Finds the shipped scripts and shaders from the program's own path, so an installed Nadir can be
// moved.
#include "host.h"

#include <libgen.h>
#include <stdlib.h>

void host_push_data_folder(lua_State *L, const char *name) {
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
