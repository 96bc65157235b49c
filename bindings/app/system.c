// Ctrl-C and the terminal, for the program's Lua code.
#include "host.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

// A second Ctrl-C ends the process, unless it comes within this many seconds of the first. Tools
// such as timeout(1) send theirs twice.
#define INTERRUPT_ECHO 0.5

static volatile sig_atomic_t interrupted;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int is_terminal(lua_State *L) {
    lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
    return 1;
}

static void on_interrupt(int signal_number) {
    static _Atomic double first;
    if (!interrupted) {
        first = seconds_now();
        interrupted = true;
    } else if (seconds_now() - first > INTERRUPT_ECHO) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
}

static int catch_interrupt(lua_State *L) {
    (void)L;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    return 0;
}

static int is_interrupted(lua_State *L) {
    lua_pushboolean(L, interrupted);
    return 1;
}

void host_open_system(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"is_terminal", is_terminal},
        {"catch_interrupt", catch_interrupt},
        {"is_interrupted", is_interrupted},
        {0},
    };
    script_set_functions(L, functions);
}
