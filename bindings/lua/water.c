// The Lua binding of water.
#include "registration.h"

void script_open_water(lua_State *L) {
    (void)L;
}
