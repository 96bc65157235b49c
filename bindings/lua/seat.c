// The Lua binding of seat.
#include "registration.h"

void script_open_seat(lua_State *L) {
    (void)L;
}
