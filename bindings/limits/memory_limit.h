// A Lua allocator that enforces the memory limit.
#ifndef HOST_MEMORY_LIMIT_H
#define HOST_MEMORY_LIMIT_H

#include "block_cache.h"
#include "watchdog.h"

typedef struct host_memory {
    size_t used, limit;  // In bytes.
    const char *setting; // The flag or field that sets the limit, for error messages.
    host_watchdog *watchdog;
    host_block_cache cache;
    bool was_refused; // The last allocation that failed was refused by the limit, not by malloc.
    host_location refused_at;
} host_memory;

// Puts a zeroed `memory` in front of the state's allocator, with no limit yet, and sets its part of
// "nadir.host" in the table on top of the stack. `memory` must outlive the state.
void host_open_memory(lua_State *L, host_memory *memory, host_watchdog *watchdog,
                      const char *setting);

// Raises if a script is running, and the heap is over the limit even after a full collection. The
// watchdog's hook must call this.
void host_check_memory(lua_State *L);

// If the value on top of the stack is Lua's "not enough memory" error, and the limit caused it,
// replaces it with a message that names the limit and the script's line.
void host_explain_memory_error(lua_State *L);

#endif
