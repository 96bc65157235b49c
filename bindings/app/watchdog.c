// The time limits on a call into a level, and on a scenario.
//
// A count hook would slow every script by half or more. So a timer counts instead, and sets the
// hook only once a call has overrun. (Lua allows lua_sethook in a signal handler for this purpose.)
//
// The library can also run a script without meaning to, through a metamethod. So between its calls,
// each beat looks at what is running, and the limit holds for a script that is found every time.
//
// No hook fires within one call of C, such as a pattern that backtracks, and nothing can safely
// jump out of one. If the hook has had no effect after a while, the process ends.
#include "host.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <unistd.h>

#define BEATS_PER_SECOND 20
#define LONGEST_LIMIT 1e8 // Seconds, whose beats fit in an int.
#define GRACE (2 * BEATS_PER_SECOND)

#define OVERRUN "stopped after running for more than %g s: %s (%s sets the limit)"

// A limit on the outermost of some nested calls.
typedef struct time_limit {
    const char *flag;
    double seconds;
    atomic_int allowed; // In beats. 0 while no such call is running, or there is no limit.
    atomic_int beats;   // Since it began.
    atomic_int depth;
} time_limit;

// A signal handler has no context but globals.
static struct {
    pthread_t thread;
    bool started;
    time_limit call, scenario;
    time_limit stray; // On a script that runs outside both.
    lua_State *main;
    _Atomic(lua_State *) running;
} watch = {.call.flag = "--time-limit", .scenario.flag = "--timeout", .stray.flag = "--time-limit"};

static int beats_in(double seconds) {
    return seconds > 0 ? (int)(seconds * BEATS_PER_SECOND) + 1 : 0;
}

static bool is_past(const time_limit *limit, int grace) {
    return limit->allowed > 0 && limit->beats > limit->allowed + grace;
}

static bool is_guarded(void) {
    return watch.call.depth > 0 || watch.scenario.depth > 0;
}

static const time_limit *overrun_limit(int grace) {
    return is_past(&watch.call, grace)                     ? &watch.call
           : is_past(&watch.scenario, grace)               ? &watch.scenario
           : !is_guarded() && is_past(&watch.stray, grace) ? &watch.stray
                                                           : NULL;
}

bool host_is_overdue(void) {
    return overrun_limit(0) != NULL;
}

static bool find_script(lua_State *L, int level, host_location *location) {
    return host_locate_script(L, level, location) ||
           (L != watch.main && host_locate_script(watch.main, 0, location));
}

void host_check_time(lua_State *L) {
    host_location location;
    if (watch.stray.beats > 0 && !is_guarded() && !find_script(L, 0, &location)) {
        watch.stray.beats = 0;
    }
    const time_limit *limit = overrun_limit(0);
    if (limit) {
        char message[128];
        snprintf(message, sizeof message, OVERRUN, limit->seconds, "is there an endless loop?",
                 limit->flag);
        script_push_location(L);
        lua_pushstring(L, message);
        lua_concat(L, 2);
        lua_error(L);
    }
}

// Once time is up it stays set, so a script that catches the error meets it again at once.
static void on_instruction(lua_State *L, lua_Debug *frame) {
    (void)frame;
    host_check_time(L);
    lua_sethook(L, NULL, 0, 0);
    host_check_memory(L);
}

void host_request_check(void) {
    lua_sethook(watch.running, on_instruction, LUA_MASKCOUNT, 1);
}

// The innermost frame is left out, since the signal may have come while it was being set up.
// Outside a guarded call, it is a script that is stuck if one is on the stack, or nothing is: only
// finalizers run then.
static void end_if_stuck(void) {
    const time_limit *limit = overrun_limit(GRACE);
    host_location location;
    lua_Debug frame;
    if (limit && (find_script(watch.running, 1, &location) || limit != &watch.stray ||
                  !lua_getstack(watch.running, 1, &frame))) {
        char message[sizeof location + 256];
        int length =
            snprintf(message, sizeof message, "%s" OVERRUN "\n", location.text, limit->seconds,
                     "it is stuck in one call, so Nadir ends", limit->flag);
        ssize_t written = write(STDERR_FILENO, message, (size_t)length);
        (void)written;
        _exit(1);
    }
}

static void count_beat(time_limit *limit) {
    limit->beats += limit->beats <= limit->allowed + GRACE;
}

static void on_beat(int signal_number) {
    if (!pthread_equal(pthread_self(), watch.thread)) {
        pthread_kill(watch.thread, signal_number);
        return;
    }
    bool looking = !is_guarded() && watch.stray.allowed > 0 && !lua_gethook(watch.running);
    count_beat(&watch.call);
    count_beat(&watch.scenario);
    if (looking || (!is_guarded() && lua_gethook(watch.running) == on_instruction)) {
        count_beat(&watch.stray);
    }
    end_if_stuck();
    if (looking || host_is_overdue()) {
        host_request_check();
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
    if (limit && limit->depth++ == 0) {
        if (!watch.started && (limit->seconds > 0 || watch.stray.allowed > 0)) {
            start_timer();
        }
        limit->beats = 0;
        limit->allowed = beats_in(limit->seconds);
    }
    watch.running = thread;
    bool ok = script_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    watch.running = outer;
    if (limit && --limit->depth == 0) {
        limit->allowed = 0;
    }
    if (host_is_overdue()) {
        host_request_check();
    }
    if (!ok) {
        host_explain_memory(L);
        lua_error(L);
    }
    return lua_gettop(L);
}

int host_call_into(lua_State *L, lua_State *thread) {
    return call_watching(L, thread, NULL);
}

lua_State *host_running(void) {
    return watch.running;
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

static int set_time_limit(lua_State *L) {
    watch.call.seconds = watch.stray.seconds = check_seconds(L);
    watch.stray.allowed = beats_in(watch.stray.seconds);
    return 0;
}

void host_forget_timer(void) {
    watch.started = false;
}

static int stop_timer(lua_State *L) {
    (void)L;
    signal(SIGALRM, SIG_IGN);
    return 0;
}

// The oldest finalizer runs last, so those of scripts are still watched while the state closes.
static void stop_timer_with_state(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_pushcfunction(L, stop_timer);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &watch);
}

void host_open_watchdog(lua_State *L) {
    watch.running = watch.main = L;
    stop_timer_with_state(L);
    script_set_functions(L, (luaL_Reg[]){{"guard", guard},
                                         {"limit", limit_scenario},
                                         {"set_time_limit", set_time_limit},
                                         {0}});
}
