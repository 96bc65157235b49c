// The time limit on a call into a script.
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

// A signal handler has no context but globals.
static struct {
    pthread_t thread;
    double limit;
    int limit_beats;
    bool started;
    atomic_int beats;             // Since the outermost guarded call began.
    _Atomic(lua_State *) running; // The coroutine that runs under the guard, or NULL.
} watch;

void host_check_time(lua_State *L) {
    if (watch.running && watch.beats > watch.limit_beats) {
        char message[128];
        snprintf(message, sizeof message,
                 "stopped after running for more than %g s: is there an endless loop? "
                 "(--time-limit sets the limit)",
                 watch.limit);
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
    if (L && (watch.beats > watch.limit_beats || ++watch.beats > watch.limit_beats)) {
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
static int call_watching(lua_State *L, lua_State *thread) {
    lua_State *outer = watch.running;
    watch.running = thread;
    bool ok = script_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    watch.running = outer;
    if (outer && watch.beats > watch.limit_beats) {
        lua_sethook(outer, on_instruction, LUA_MASKCOUNT, 1);
    }
    return ok ? lua_gettop(L) : lua_error(L);
}

static int guard(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    if (watch.limit > 0 && !watch.started) {
        start_timer();
    }
    if (!watch.running) {
        watch.beats = 0;
    }
    return call_watching(L, L);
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
    return call_watching(L, watch.running ? thread : NULL);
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
    double seconds = luaL_checknumber(L, 1);
    luaL_argcheck(L, seconds >= 0 && seconds <= 1e8, 1, "out of range");
    watch.limit = seconds;
    watch.limit_beats = (int)(seconds * BEATS_PER_SECOND) + 1;
    return 0;
}

void host_forget_timer(void) {
    watch.started = false;
}

void host_open_watchdog(lua_State *L) {
    script_set_functions(L,
                         (luaL_Reg[]){{"guard", guard}, {"set_time_limit", set_time_limit}, {0}});
    lua_getglobal(L, "coroutine");
    replace(L, "resume", enter_coroutine);
    replace(L, "close", enter_coroutine);
    replace(L, "wrap", wrap_coroutine);
    lua_pop(L, 1);
}
