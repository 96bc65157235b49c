// Starts and ends the limits of a Lua state.
#include "script_limits.h"

void host_open_limits(lua_State *L, const host_limits_def *def) {
    host_limits *limits = host_limits_of(L);
    host_watchdog_attach(&limits->watchdog, L, host_check_memory, def->on_stuck);
    host_time_limits_init(&limits->watchdog.limits, def->time_setting, def->on_stuck != NULL);
    host_open_memory(L, &limits->memory, &limits->watchdog, def->memory_setting);
    host_open_calls(L);
    host_open_finalizers(L);
}

void host_close_limits(host_limits *limits) {
    host_empty_cache(&limits->memory.cache);
    host_watchdog_destroy(&limits->watchdog);
}
