// The Lua binding of wing.
#include "registration.h"

void script_open_wing(lua_State *L) {
    (void)L;
}
