// The time limits on a call into a level, and on a scenario.
//
// A count hook would slow every script by half or more. So a timer counts instead, and sets the
// hook only once a call has overrun. (Lua allows lua_sethook in a signal handler for this purpose.)
#include "host.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>

#define BEATS_PER_SECOND 20
#define LONGEST_LIMIT 1e8 // Seconds, whose beats fit in an int.

// A limit on the outermost of some nested calls.
typedef struct time_limit {
    double seconds;
    atomic_int allowed; // In beats. 0 while no such call is running, or there is no limit.
    atomic_int beats;   // Since it began.
    int depth;
} time_limit;

// A signal handler has no context but globals.
static struct {
    pthread_t thread;
    bool started;
    time_limit call, scenario;
    _Atomic(lua_State *) running; // The coroutine that runs under a limit, or NULL.
} watch;

static bool is_overrun(const time_limit *limit) {
    return limit->allowed > 0 && limit->beats > limit->allowed;
}

static bool is_overdue(void) {
    return is_overrun(&watch.call) || is_overrun(&watch.scenario);
}

void host_check_time(lua_State *L) {
    if (is_overdue()) {
        bool call = is_overrun(&watch.call);
        char message[128];
        snprintf(message, sizeof message,
                 "stopped after running for more than %g s: is there an endless loop? (%s sets the "
                 "limit)",
                 call ? watch.call.seconds : watch.scenario.seconds,
                 call ? "--time-limit" : "--timeout");
        script_push_location(L);
        lua_pushstring(L, message);
        lua_concat(L, 2);
        lua_error(L);
    }
}

// It stays set until the guard ends, so a script that catches the error meets it again at once.
static void on_instruction(lua_State *L, lua_Debug *frame) {
    (void)frame;
    host_check_time(L);
    lua_sethook(L, NULL, 0, 0);
}

static void on_beat(int signal_number) {
    if (!pthread_equal(pthread_self(), watch.thread)) {
        pthread_kill(watch.thread, signal_number);
        return;
    }
    lua_State *L = watch.running;
    watch.call.beats += watch.call.beats <= watch.call.allowed;
    watch.scenario.beats += watch.scenario.beats <= watch.scenario.allowed;
    if (L && is_overdue()) {
        lua_sethook(L, on_instruction, LUA_MASKCOUNT, 1);
    }
}

static void start_timer(void) {
    watch.started = true;
    watch.thread = pthread_self();
    struct sigaction action = {.sa_handler = on_beat, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGALRM, &action, NULL);
    struct timeval beat = {0, 1000000 / BEATS_PER_SECOND};
    setitimer(ITIMER_REAL, &(struct itimerval){beat, beat}, NULL);
}

// Calls the function at index 1 with the rest of the stack, while `thread` is the one to stop.
static int call_watching(lua_State *L, lua_State *thread, time_limit *limit) {
    lua_State *outer = watch.running;
    if (limit && limit->depth++ == 0 && limit->seconds > 0) {
        if (!watch.started) {
            start_timer();
        }
        limit->beats = 0;
        limit->allowed = (int)(limit->seconds * BEATS_PER_SECOND) + 1;
    }
    watch.running = thread;
    bool ok = script_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    watch.running = outer;
    if (limit && --limit->depth == 0) {
        limit->allowed = 0;
    }
    if (outer && is_overdue()) {
        lua_sethook(outer, on_instruction, LUA_MASKCOUNT, 1);
    }
    return ok ? lua_gettop(L) : lua_error(L);
}

static double check_seconds(lua_State *L) {
    double seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, seconds >= 0 && seconds <= LONGEST_LIMIT, 1, "out of range");
    return seconds;
}

static int guard(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    return call_watching(L, L, &watch.call);
}

static int limit_scenario(lua_State *L) {
    watch.scenario.seconds = check_seconds(L);
    lua_remove(L, 1);
    luaL_checktype(L, 1, LUA_TFUNCTION);
    return call_watching(L, L, &watch.scenario);
}

// A hook belongs to one coroutine, so the functions that enter one must say which is running.
// Upvalue 1 is Lua's own function. Upvalue 2, if there is one, is the coroutine that it enters.
static int enter_coroutine(lua_State *L) {
    lua_State *thread = lua_tothread(L, lua_upvalueindex(2));
    if (!thread) {
        luaL_checktype(L, 1, LUA_TTHREAD);
        thread = lua_tothread(L, 1);
    }
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    return call_watching(L, watch.running ? thread : NULL, NULL);
}

static int wrap_coroutine(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_getupvalue(L, -1, 1);
    lua_pushcclosure(L, enter_coroutine, 2);
    return 1;
}

static void replace(lua_State *L, const char *name, lua_CFunction wrapper) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, wrapper, 1);
    lua_setfield(L, -2, name);
}

static int set_time_limit(lua_State *L) {
    watch.call.seconds = check_seconds(L);
    return 0;
}

void host_forget_timer(void) {
    watch.started = false;
}

void host_open_watchdog(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"guard", guard},
                                         {"limit", limit_scenario},
                                         {"set_time_limit", set_time_limit},
                                         {0}});
    lua_getglobal(L, "coroutine");
    replace(L, "resume", enter_coroutine);
    replace(L, "close", enter_coroutine);
    replace(L, "wrap", wrap_coroutine);
    lua_pop(L, 1);
}
