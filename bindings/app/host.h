// The C half of the nadir program. It hosts the script runtime in a Lua state, and gives the Lua
// half of the program the module "nadir.host". See scripts/types/internal/host.lua.
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "script_limits.h"
#include "worker_process.h"

// All that the program keeps for one Lua state.
typedef struct host_state {
    host_limits limits;      // First, so that host_state_of() can find the rest.
    nd_worker *early_worker; // Started ahead of need, for the first task to take. May be NULL.
} host_state;

static inline host_state *host_state_of(lua_State *L) {
    return (host_state *)script_context_of(L);
}

// A Lua C function that opens Lua's libraries, the script runtime and "nadir.host" in a new state.
// Its first argument is a light userdata: a zeroed host_state, which must outlive the Lua state.
int host_open(lua_State *L);

// Each of these sets its part of "nadir.host" in the table on top of the stack.
void host_open_console(lua_State *L);
void host_open_mixer(lua_State *L);
void host_open_profiler(lua_State *L);
void host_open_view(lua_State *L);
void host_open_workers(lua_State *L);

// Pushes the real path of the shipped folder `name`, which is "scripts" or "shaders". Raises if the
// folder is missing.
void host_push_data_folder(lua_State *L, const char *name);

#endif
