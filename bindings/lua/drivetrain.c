// The Lua binding of drivetrain.
#include "registration.h"

void script_open_drivetrain(lua_State *L) {
    (void)L;
}
