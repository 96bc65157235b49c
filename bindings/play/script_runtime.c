// Puts the script runtime into a Lua state.
#include "script_runtime.h"

#include "library.h"
#include "system.h"

#include <lualib.h>

// The collector takes a step after every 2^COLLECTOR_STEP bytes that scripts allocate. With Lua's
// default of 13, one step sweeps some 50,000 objects, and a thousand vehicles stop for half a
// frame.
#define COLLECTOR_STEP 10

void script_runtime_open(lua_State *L, script_context *context, const script_runtime_def *def) {
    *context =
        (script_context){.world_defaults = nd_world_defaults(), .check_time = def->check_time};
    lua_gc(L, LUA_GCINC, 0, 0, COLLECTOR_STEP);
    luaL_openlibs(L);
    script_open(L, context);
    script_add_library_searcher(L, def->script_folder, def->embedded, def->precompiled);

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(L);
    script_set_system_functions(L);
    lua_pushstring(L, def->script_folder);
    lua_setfield(L, -2, "script_folder");
    lua_setfield(L, -2, "nadir.system");
    lua_pop(L, 1);
}
