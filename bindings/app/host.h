// What the program gives the Lua library: see scripts/types/internal/host.lua.
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "script.h"

#include <limits.h>

// Opens Lua's libraries, the bindings and "nadir.host" in a new state. It takes the script_context,
// as a light userdata. A process has one such state.
int host_open(lua_State *L);

// Each sets its part of that module in the table on top of the stack.
void host_open_system(lua_State *L);
void host_open_processes(lua_State *L);
void host_open_watchdog(lua_State *L);
void host_open_memory(lua_State *L);
void host_open_finalizers(lua_State *L);
void host_open_view(lua_State *L);

// Pushes the real path of the shipped folder `name`, "scripts" or "shaders". Raises if it is
// missing.
void host_push_data_folder(lua_State *L, const char *name);

// Replaces pcall, xpcall, and the functions that enter a coroutine.
void host_open_calls(lua_State *L);

// "file:line: ", or "" for nowhere.
typedef struct host_location {
    char text[PATH_MAX + 16];
} host_location;

// Finds the innermost function of a script's, from `level` outward. It allocates nothing.
bool host_locate_script(lua_State *L, int level, host_location *location);

// The coroutine that is running.
lua_State *host_running(void);
// Calls the function at index 1, which enters `thread`, with the rest of the stack.
int host_call_into(lua_State *L, lua_State *thread);
// Has the limits checked before the next instruction.
void host_request_check(void);

// Whether the script that is running has had its time.
bool host_is_overdue(void);
// Raises if so.
void host_check_time(lua_State *L);
// A new process has no timer, until its next guarded call.
void host_forget_timer(void);

// Raises if a script is running, and more is in use than the limit allows.
void host_check_memory(lua_State *L);
// Where the value on top of the stack is Lua's own error for an allocation that the limit refused,
// replaces it with one that says so.
void host_explain_memory(lua_State *L);

#endif
