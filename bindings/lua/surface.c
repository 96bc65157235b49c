// The Lua binding of surface.
#include "registration.h"

void script_open_surface(lua_State *L) {
    (void)L;
}
