// What the program gives the Lua library: see scripts/types/internal/host.lua.
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "script.h"

// Each sets its part of that module in the table on top of the stack.
void host_open_library(lua_State *L); // It also lets `require` find the Lua library.
void host_open_system(lua_State *L);
void host_open_processes(lua_State *L);
void host_open_watchdog(lua_State *L);

// Raises if the guarded call that is running has had its time.
void host_check_time(lua_State *L);
// A new process has no timer, until its next guarded call.
void host_forget_timer(void);

#endif
