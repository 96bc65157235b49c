// The Lua binding of wheel.
#include "registration.h"

void script_open_wheel(lua_State *L) {
    (void)L;
}
