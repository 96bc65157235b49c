// The terminal and Ctrl-C on every system. SIGINT is standard C, and Windows' C library raises it
// too. libuv's signal handles are no use here, since they act only while an event loop is running.
#include "console.h"

#include "clock.h"

#include <signal.h>
#include <stdatomic.h>
#include <uv.h>

// A Ctrl-C within this many seconds of the first counts as the same one. Tools such as timeout(1)
// send their signal twice.
#define REPEAT_SECONDS 0.5

static atomic_bool is_interrupted;
static _Atomic double first_interrupt_time;

bool nd_is_terminal(int descriptor) {
    return uv_guess_handle(descriptor) == UV_TTY;
}

// NOLINTBEGIN(bugprone-signal-handler): reading the clock and raise() are async-signal-safe.
static void on_interrupt(int signal_number) {
    signal(signal_number, on_interrupt); // Windows removes a handler each time that it runs.
    if (!is_interrupted) {
        first_interrupt_time = nd_clock_seconds();
        is_interrupted = true;
    } else if (nd_clock_seconds() - first_interrupt_time > REPEAT_SECONDS) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
}
// NOLINTEND(bugprone-signal-handler)

void nd_catch_interrupt(void) {
    signal(SIGINT, on_interrupt);
}

bool nd_is_interrupted(void) {
    return is_interrupted;
}

void nd_ignore_interrupt(void) {
    signal(SIGINT, SIG_IGN);
}
