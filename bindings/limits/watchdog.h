// The watchdog: a thread that stops scripts which run past a time limit. watchdog.c explains how.
//
// Only the Lua thread, which is the system thread that runs the Lua state, calls these functions.
#ifndef HOST_WATCHDOG_H
#define HOST_WATCHDOG_H

#include "location.h"
#include "thread.h"
#include "time_limits.h"

// Checks some other limit, and raises a Lua error if it has been exceeded.
typedef void host_limit_check(lua_State *L);

// Ends the process, after showing a message. Either of the two threads may call it.
typedef void host_stuck_handler(const char *location, const char *message);

typedef struct host_watchdog {
    host_time_limits limits;
    host_limit_check *extra_check; // The hook calls this after it has checked the time.
    host_stuck_handler *on_stuck;  // May be NULL.
    lua_State *main;
    _Atomic(lua_State *) running; // The coroutine that is running, or else `main`.
    // Set at every safepoint. The value is not used: storing and loading it orders the Lua thread's
    // earlier writes before the watchdog's reads.
    atomic_bool publication;
    atomic_bool wants_safepoint; // Changed only with `mutex` held.

    // The script line at which a guarded call was first found to be over its limit, or "". Only the
    // Lua thread uses this.
    host_location stopped_at;

    bool has_thread;
    nd_thread thread;
    nd_condition wake;

    // Guards the fields below, and every change to a hook.
    nd_mutex mutex;
    bool is_stopping;
    lua_Hook idle_hook;          // See host_set_idle_hook. Only the Lua thread changes it.
    host_location hook_location; // The script line at which the hook last ran.
} host_watchdog;

// Attaches a zeroed watchdog to a Lua state, which it must outlive. Its thread starts with the
// first guarded call that has a limit, and stops when the state is closed.
void host_watchdog_attach(host_watchdog *watchdog, lua_State *L, host_limit_check *extra_check,
                          host_stuck_handler *on_stuck);

// Frees the system's objects, after the state has been closed. The watchdog may be all zeros.
void host_watchdog_destroy(host_watchdog *watchdog);

// Call these around a call that enters `coroutine`, which is L itself for a plain call. `limit`, if
// not NULL, is one of the watchdog's limits, to apply to the call. host_watchdog_enter() returns
// the `outer` that host_watchdog_leave() needs, and raises if the thread cannot be started.
lua_State *host_watchdog_enter(host_watchdog *watchdog, lua_State *L, lua_State *coroutine,
                               host_time_limit *limit);
void host_watchdog_leave(host_watchdog *watchdog, lua_State *outer, host_time_limit *limit);

// Hooks the calls and returns of L, and of each coroutine that is entered, whenever the watchdog
// has no hook of its own there. The hook must pass a safepoint, and must not raise. NULL ends this,
// and a coroutine that still has the hook must then call this too.
void host_set_idle_hook(host_watchdog *watchdog, lua_State *L, lua_Hook idle_hook);

// Has the hook check the limits before the next Lua instruction.
void host_request_check(host_watchdog *watchdog);

// Raises if a time limit has been exceeded.
void host_check_time(lua_State *L);

// The slow path of host_safepoint().
__attribute__((cold)) void host_stop_at_safepoint(host_watchdog *watchdog, bool can_read_stack);

// Does what the watchdog has asked for, if anything, or waits while the watchdog does that itself.
// It neither allocates nor raises. `can_read_stack` is false if a Lua stack may be being moved.
static inline void host_safepoint(host_watchdog *watchdog, bool can_read_stack) {
    atomic_store_explicit(&watchdog->publication, true, memory_order_release);
    if (atomic_load_explicit(&watchdog->wants_safepoint, memory_order_relaxed)) {
        host_stop_at_safepoint(watchdog, can_read_stack);
    }
}

#endif
