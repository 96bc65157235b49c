// Puts all that the Lua library needs into a Lua state.
#include "host.h"

#include <lualib.h>

// The collector works after each 2^this bytes that scripts allocate. With Lua's own 13, one step
// sweeps some 50,000 objects, and a thousand vehicles stop for half a frame.
#define COLLECTOR_STEP 10

int host_open(lua_State *L) {
    script_context *context = lua_touserdata(L, 1);
    *context =
        (script_context){.world_defaults = nd_world_defaults(), .check_time = host_check_time};
    lua_gc(L, LUA_GCINC, 0, 0, COLLECTOR_STEP);
    luaL_openlibs(L);
    script_open(L, context);
    host_open_calls(L);

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    host_open_library(L);
    host_open_system(L);
    host_open_processes(L);
    host_open_watchdog(L);
    host_open_memory(L);
    host_open_finalizers(L);
    lua_setfield(L, -2, "nadir.host");
    return 0;
}
