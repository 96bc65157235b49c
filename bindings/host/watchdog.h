// Stops a call into a script that runs for too long.
#ifndef HOST_WATCHDOG_H
#define HOST_WATCHDOG_H

#include "script.h"

// Sets `guard` in the table on top of the stack: guard(fn, ...) calls fn under the time limit.
// Only one state may be watched at a time.
void host_open_watchdog(lua_State *L, double limit_seconds);

// Raises if the guarded call is out of time. For C code that runs long without running any Lua.
void host_check_time(lua_State *L);

#endif
