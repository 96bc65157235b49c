// Replaces view.c in a build without GLFW and OpenGL, where opening a view always fails.
#include "host.h"

static int open_view(lua_State *L) {
    lua_pushnil(L);
    lua_pushliteral(L, "this build of Nadir has no OpenGL, so it cannot draw (NADIR_VIEW is off)");
    return 2;
}

void host_open_view(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"open_view", open_view}, {0}});
}
