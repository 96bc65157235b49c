// Finds the shipped scripts and shaders from the program's own path, so that an installed Nadir can
// be moved.
#include "file_system.h"
#include "host.h"

#include <string.h>

// In a build folder, the data is beside the program. Once installed, it is at the relative path
// NADIR_DATA_FROM_PROGRAM.
void host_push_data_folder(lua_State *L, const char *name) {
    nd_path program, folder;
    char *last_slash = nd_executable_path(&program) ? strrchr(program.text, '/') : NULL;
    if (!last_slash) {
        luaL_error(L, "cannot find the program's own folder: is /proc mounted?");
        return;
    }
    *last_slash = '\0';
    const char *built = lua_pushfstring(L, "%s/nadir-data/%s", program.text, name);
    const char *installed =
        lua_pushfstring(L, "%s/" NADIR_DATA_FROM_PROGRAM "/%s", program.text, name);
    if (!nd_real_path(built, &folder) && !nd_real_path(installed, &folder)) {
        luaL_error(L, "cannot find %s: the program must stay with the rest of what was installed",
                   installed);
    }
    lua_pop(L, 2);
    lua_pushstring(L, folder.text);
}
