// Opens the script runtime in a Lua state, and adds the program's own module, "nadir.host".
#include "host.h"
#include "script_runtime.h"

#include <stdio.h>
#include <stdlib.h>

static void end_process(const char *location, const char *message) {
    fprintf(stderr, "%s%s\n", location, message);
    fflush(stderr);
    _Exit(EXIT_FAILURE);
}

int host_open(lua_State *L) {
    host_state *host = lua_touserdata(L, 1);
    host_push_data_folder(L, "scripts");
    script_runtime_open(L, &host->limits.context,
                        &(script_runtime_def){.script_folder = lua_tostring(L, -1),
                                              .precompiled = script_precompiled_library,
                                              .check_time = host_check_time});

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    lua_pushliteral(L, NADIR_VERSION);
    lua_setfield(L, -2, "version");
    host_push_data_folder(L, "shaders");
    lua_setfield(L, -2, "shader_folder");
    host_open_limits(L, &(host_limits_def){"--time-limit", "--memory-limit", end_process});
    host_open_console(L);
    host_open_workers(L);
    host_open_mixer(L);
    host_open_profiler(L);
    host_open_view(L);
    lua_setfield(L, -2, "nadir.host");
    return 0;
}
