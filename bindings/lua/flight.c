// The Lua binding of flight.
#include "registration.h"

void script_open_flight(lua_State *L) {
    (void)L;
}
