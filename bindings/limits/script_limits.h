// Puts limits on the time and the memory that the scripts in a Lua state may take.
#ifndef HOST_SCRIPT_LIMITS_H
#define HOST_SCRIPT_LIMITS_H

#include "memory_limit.h"
#include "script.h"
#include "watchdog.h"

#include <stdint.h>

// How a host's limits behave.
typedef struct host_limits_def {
    // What the user changes to set each limit, such as "--time-limit", for error messages.
    const char *time_setting, *memory_setting;
    // Called if a script is stuck where no error can stop it. NULL leaves the script running, and
    // also leaves scripts unwatched outside a guarded call.
    host_stuck_handler *on_stuck;
} host_limits_def;

// All that is kept for one Lua state that has limits.
typedef struct host_limits {
    script_context context; // First, so that host_limits_of() can find the rest.
    host_watchdog watchdog;
    host_memory memory;
    uintptr_t c_stack_start; // The address of the C stack's top when the host entered Lua.
} host_limits;

static inline host_limits *host_limits_of(lua_State *L) {
    return (host_limits *)script_context_of(L);
}

// Starts the limits in a state whose script_context is in a zeroed host_limits, and sets their part
// of the module "nadir.host" in the table on top of the stack. There is no limit until Lua sets
// one.
void host_open_limits(lua_State *L, const host_limits_def *def);

// Frees what the limits hold. Call this after lua_close.
void host_close_limits(host_limits *limits);

// The parts of host_open_limits. The first also replaces the globals pcall and xpcall, and the
// functions that enter a coroutine.
void host_open_calls(lua_State *L);
void host_open_finalizers(lua_State *L);

#endif
