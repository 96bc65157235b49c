// The watchdog: a thread that stops scripts which run past a time limit.
//
// A permanent count hook would slow every script by half or more. So the thread counts beats (see
// time_limits.h), and the hook is set only when there is something to check. The hook raises the
// error. No hook runs inside a C function, such as a pattern match that backtracks, and nothing can
// safely jump out of one. So if a script is still running 2 s after its limit, the host's
// `on_stuck` is called, which ends the process. A host that has none waits for the function to
// return.
//
// Why this is safe
//
// Lua has no locks, so the two threads meet at safepoints, as in a garbage-collected VM. The Lua
// thread passes one in the allocator, in pcall, in the hook, and on entering or leaving a coroutine
// or a guarded call. Passing costs one load and one store. When there is work to do, the watchdog
// sets `wants_safepoint`, and the Lua thread does the work itself at its next safepoint, with no
// race.
//
// Only if no safepoint is reached for SAFEPOINT_WAIT does the watchdog touch the Lua state. It
// holds the mutex with the flag still set, so the Lua thread blocks at its next safepoint until the
// watchdog has finished. The wait is also ample for all that the Lua thread wrote before it last
// found the flag clear to become visible. The watchdog then does one of two things.
//
// 1. It calls lua_sethook, which walks the running coroutine's list of call frames (CallInfo) and
//    sets a flag in each Lua frame. The Lua thread may be calling and returning meanwhile.
//    - No frame or coroutine can be freed or reused, since the allocator is a safepoint. A block
//      that was already being freed was unlinked before that, so the walk cannot reach it.
//    - A Lua frame may become a C frame just before its flag is set. In a C frame that memory is
//      used only by lua_pcallk, and pcall passes a safepoint before it calls that.
//    - The Lua thread may miss or overwrite the flag. The next beat sets it again.
//
// 2. It reads the stack, to name the line where a script is stuck. First it hooks calls and returns
//    as well, and waits again. After that no function can start or return without passing a
//    safepoint, and nor can a stack be moved or an error message be created, so the frames stand
//    still. The innermost frame is skipped, as it may be half built. But Lua disables hooks in a
//    finalizer, and while it handles an error that a hook raised. The frames could then change, so
//    the stack is not read.
//
// A trusted script that sets hooks of its own with the debug library is outside this argument.
#include "watchdog.h"

#include "clock.h"

#include <stdio.h>

// Seconds that the Lua thread is given to reach a safepoint. A script that allocates reaches one in
// microseconds. One that does not is stopped this much later.
#define SAFEPOINT_WAIT 0.01

#define LIMIT_MESSAGE "stopped after running for more than %g s: %s (%s sets the limit)"

// The address of this is the registry key of a state's host_watchdog.
static const char REGISTRY_KEY;

static host_watchdog *watchdog_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &REGISTRY_KEY);
    host_watchdog **slot = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return *slot;
}

// Searches a coroutine's stack for a script, and then the main stack beneath it.
static bool find_script(const host_watchdog *watchdog, lua_State *coroutine, int first_level,
                        host_location *location) {
    return host_locate_script(coroutine, first_level, location) ||
           (coroutine != watchdog->main &&
            host_locate_script(watchdog->main, first_level, location));
}

// Acts on a search of the stack. With no script there, time outside a guarded call is the library's
// own, and has no limit. Otherwise, if a limit has long been exceeded, `on_stuck` is called.
static void end_if_stuck(host_watchdog *watchdog, bool found_script,
                         const host_location *location) {
    if (!found_script) {
        watchdog->limits.unguarded.beats = 0;
    }
    const host_time_limit *limit = host_exceeded_limit(&watchdog->limits, HOST_STUCK_BEATS);
    if (limit && watchdog->on_stuck) {
        char message[128];
        snprintf(message, sizeof message, LIMIT_MESSAGE, (double)limit->seconds,
                 "it is stuck in one call, so Nadir ends", limit->flag);
        watchdog->on_stuck(location->text, message);
    }
}

void host_check_time(lua_State *L) {
    host_watchdog *watchdog = watchdog_of(L);
    host_time_limits *limits = &watchdog->limits;
    const host_time_limit *limit = host_exceeded_limit(limits, 0);
    host_location location;
    if (limit && (limit != &limits->unguarded || find_script(watchdog, L, 0, &location))) {
        char message[128];
        snprintf(message, sizeof message, LIMIT_MESSAGE, (double)limit->seconds,
                 "is there an endless loop?", limit->flag);
        // The error is raised again each time that it is caught, as it is on leaving a coroutine.
        // The first line is the one that matters.
        bool is_guarded = limit != &limits->unguarded;
        if (is_guarded &&
            (watchdog->stopped_at.text[0] || host_locate_script(L, 0, &watchdog->stopped_at))) {
            lua_pushstring(L, watchdog->stopped_at.text);
        } else {
            script_push_location(L);
        }
        lua_pushstring(L, message);
        lua_concat(L, 2);
        lua_error(L);
    }
}

static void hook(lua_State *L, lua_Debug *event);

// The mutex must be held.
static void use_idle_hook(const host_watchdog *watchdog, lua_State *coroutine) {
    lua_sethook(coroutine, watchdog->idle_hook, LUA_MASKCALL | LUA_MASKRET, 0);
}

// The same hook, under another address. A coroutine has this one from when the hook starts until it
// returns, so a coroutine that has it may have hooks disabled. If the hook raises, this one stays
// set, and so a script that catches a time limit's error meets the error again at once.
static void unfinished_hook(lua_State *L, lua_Debug *event) {
    hook(L, event);
}

static void hook(lua_State *L, lua_Debug *event) {
    host_watchdog *watchdog = watchdog_of(L);
    host_safepoint(watchdog, true);
    if (event->event != LUA_HOOKCOUNT) {
        return;
    }
    host_location location;
    nd_mutex_lock(&watchdog->mutex);
    lua_sethook(L, unfinished_hook, LUA_MASKCOUNT, 1);
    if (find_script(watchdog, L, 0, &location)) {
        watchdog->hook_location = location;
    } else {
        watchdog->limits.unguarded.beats = 0;
    }
    nd_mutex_unlock(&watchdog->mutex);

    host_check_time(L);
    watchdog->extra_check(L);

    nd_mutex_lock(&watchdog->mutex);
    use_idle_hook(watchdog, L);
    nd_mutex_unlock(&watchdog->mutex);
}

// The mutex must be held.
static void set_hook(lua_State *coroutine, int events) {
    bool is_unfinished = lua_gethook(coroutine) == unfinished_hook;
    lua_sethook(coroutine, is_unfinished ? unfinished_hook : hook, events, 1);
}

// Sets the hook for a beat's check. A trusted script's own hook is replaced only to stop a guarded
// call, so such a script has no limit outside one. The mutex must be held.
static void set_hook_for_beat(host_watchdog *watchdog) {
    lua_State *running = watchdog->running;
    lua_Hook current = lua_gethook(running);
    if (current && current != hook && current != unfinished_hook &&
        current != watchdog->idle_hook) {
        watchdog->limits.unguarded.beats = 0;
        if (!host_exceeded_limit(&watchdog->limits, 0)) {
            return;
        }
    }
    set_hook(running, LUA_MASKCOUNT);
}

void host_set_idle_hook(host_watchdog *watchdog, lua_State *L, lua_Hook idle_hook) {
    nd_mutex_lock(&watchdog->mutex);
    watchdog->idle_hook = idle_hook;
    if (lua_gethook(L) != hook && lua_gethook(L) != unfinished_hook) {
        use_idle_hook(watchdog, L);
    }
    nd_mutex_unlock(&watchdog->mutex);
}

void host_request_check(host_watchdog *watchdog) {
    nd_mutex_lock(&watchdog->mutex);
    set_hook(watchdog->running, LUA_MASKCOUNT);
    nd_mutex_unlock(&watchdog->mutex);
}

// If the stack cannot be read, the next beat asks again.
void host_stop_at_safepoint(host_watchdog *watchdog, bool can_read_stack) {
    nd_mutex_lock(&watchdog->mutex);
    if (watchdog->wants_safepoint) {
        watchdog->wants_safepoint = false;
        if (can_read_stack) {
            host_location location;
            end_if_stuck(watchdog, find_script(watchdog, watchdog->running, 0, &location),
                         &location);
        }
        set_hook_for_beat(watchdog);
    }
    nd_mutex_unlock(&watchdog->mutex);
}

// The next four functions run on the watchdog's thread, which holds the mutex except while it
// waits.

// Returns false, perhaps early, if the thread is to stop.
static bool wait_until(host_watchdog *watchdog, double deadline) {
    while (!watchdog->is_stopping && nd_clock_seconds() < deadline) {
        nd_condition_timed_wait(&watchdog->wake, &watchdog->mutex, deadline - nd_clock_seconds());
    }
    return !watchdog->is_stopping;
}

// Gives the Lua thread time to reach a safepoint. Returns true if it did not reach one.
static bool safepoint_is_missed(host_watchdog *watchdog) {
    bool is_missed =
        wait_until(watchdog, nd_clock_seconds() + SAFEPOINT_WAIT) && watchdog->wants_safepoint;
    (void)atomic_load_explicit(&watchdog->publication, memory_order_acquire);
    return is_missed;
}

// Looks for a stuck script on a Lua thread that reaches no safepoint.
static void inspect_stack(host_watchdog *watchdog) {
    lua_State *running = watchdog->running;
    set_hook(running, LUA_MASKCOUNT | LUA_MASKCALL | LUA_MASKRET);
    if (!safepoint_is_missed(watchdog)) {
        return;
    }
    host_location location = {""};
    if (lua_gc(running, LUA_GCISRUNNING) < 0) { // Lua gives -1 within a finalizer.
        end_if_stuck(watchdog, true, &location);
    } else if (lua_gethook(running) == unfinished_hook) {
        end_if_stuck(watchdog, true, &watchdog->hook_location);
    } else {
        end_if_stuck(watchdog, find_script(watchdog, running, 1, &location), &location);
    }
}

static void run_thread(void *argument) {
    host_watchdog *watchdog = argument;
    nd_mutex_lock(&watchdog->mutex);
    double beat_time = nd_clock_seconds();
    while (wait_until(watchdog, beat_time + 1.0 / HOST_BEATS_PER_SECOND)) {
        beat_time = nd_clock_seconds();
        if (host_count_beat(&watchdog->limits) || host_exceeded_limit(&watchdog->limits, 0)) {
            watchdog->wants_safepoint = true;
            if (safepoint_is_missed(watchdog)) {
                set_hook_for_beat(watchdog);
                if (watchdog->on_stuck &&
                    host_exceeded_limit(&watchdog->limits, HOST_STUCK_BEATS)) {
                    inspect_stack(watchdog);
                }
            }
            watchdog->wants_safepoint = false;
        }
    }
    nd_mutex_unlock(&watchdog->mutex);
}

// The safepoint comes first, so that a beat which counted as unguarded is checked as unguarded.
lua_State *host_watchdog_enter(host_watchdog *watchdog, lua_State *L, lua_State *coroutine,
                               host_time_limit *limit) {
    host_safepoint(watchdog, true);
    if (limit) {
        if (!watchdog->has_thread &&
            (limit->seconds > 0 || watchdog->limits.unguarded.seconds > 0)) {
            watchdog->has_thread = nd_thread_start(&watchdog->thread, run_thread, watchdog);
            if (!watchdog->has_thread) {
                luaL_error(L, "cannot start the thread that enforces time limits");
            }
        }
        host_begin_timed_call(limit);
        if (watchdog->stopped_at.text[0] && !host_exceeded_limit(&watchdog->limits, 0)) {
            watchdog->stopped_at.text[0] = '\0';
        }
    }
    if (watchdog->idle_hook && coroutine != L) {
        host_set_idle_hook(watchdog, coroutine, watchdog->idle_hook);
    }
    return atomic_exchange(&watchdog->running, coroutine);
}

void host_watchdog_leave(host_watchdog *watchdog, lua_State *outer, host_time_limit *limit) {
    watchdog->running = outer;
    if (limit) {
        host_end_timed_call(limit);
    }
    host_safepoint(watchdog, true);
    if (host_exceeded_limit(&watchdog->limits, 0)) {
        host_request_check(watchdog);
    }
}

// The finalizer of the watchdog's entry in the registry.
static int stop_thread(lua_State *L) {
    host_watchdog *watchdog = *(host_watchdog **)lua_touserdata(L, 1);
    if (watchdog->has_thread) {
        nd_mutex_lock(&watchdog->mutex);
        watchdog->is_stopping = true;
        nd_condition_broadcast(&watchdog->wake);
        nd_mutex_unlock(&watchdog->mutex);
        nd_thread_join(&watchdog->thread);
        watchdog->has_thread = false;
    }
    return 0;
}

// Closing a state runs the oldest finalizer last, so scripts' finalizers are still watched, and the
// thread has stopped before anything is freed.
void host_watchdog_attach(host_watchdog *watchdog, lua_State *L, host_limit_check *extra_check,
                          host_stuck_handler *on_stuck) {
    watchdog->on_stuck = on_stuck;
    watchdog->extra_check = extra_check;
    watchdog->main = L;
    watchdog->running = L;
    nd_mutex_init(&watchdog->mutex);
    nd_condition_init(&watchdog->wake);

    *(host_watchdog **)lua_newuserdatauv(L, sizeof(host_watchdog *), 0) = watchdog;
    lua_newtable(L);
    lua_pushcfunction(L, stop_thread);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &REGISTRY_KEY);
}

void host_watchdog_destroy(host_watchdog *watchdog) {
    if (watchdog->main) {
        nd_condition_destroy(&watchdog->wake);
        nd_mutex_destroy(&watchdog->mutex);
    }
}
