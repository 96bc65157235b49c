// Counts how long scripts have been running, against the three time limits.
//
// Time is counted in the watchdog's beats and not read from a clock, so a process that is suspended
// (by Ctrl-Z or a debugger) uses none. The watchdog's thread counts the beats, and the Lua thread
// starts and ends the calls, so every field that changes is atomic.
#ifndef HOST_TIME_LIMITS_H
#define HOST_TIME_LIMITS_H

#include <stdatomic.h>
#include <stdbool.h>

#define HOST_BEATS_PER_SECOND 20
#define HOST_MAX_LIMIT_SECONDS 1e8 // The longest limit whose beats fit in an int.

// A script that is still running this many beats (2 s) after its limit is stuck: no error could
// stop it.
#define HOST_STUCK_BEATS (2 * HOST_BEATS_PER_SECOND)

// A limit on one kind of call. When such calls nest, only the outermost is timed.
typedef struct host_time_limit {
    const char *flag;         // The flag or field that sets the limit, for error messages.
    _Atomic double seconds;   // 0 for no limit.
    atomic_int allowed_beats; // 0 if there is no limit, or no such call is running.
    atomic_int beats;         // Since the outermost call began.
    atomic_int depth;         // How many such calls are running.
} host_time_limit;

// A call under either of the first two limits is "guarded".
typedef struct host_time_limits {
    host_time_limit call;     // On one call into a level.
    host_time_limit scenario; // On a whole scenario.
    // On a script that runs outside any guarded call. The Lua library can run one without meaning
    // to, through a metamethod such as __tostring. These beats count up until the watchdog finds no
    // script on the stack.
    host_time_limit unguarded;
    bool watches_unguarded; // If not, `unguarded` never has a limit.
} host_time_limits;

void host_time_limits_init(host_time_limits *limits, const char *flag, bool watches_unguarded);

// Sets the limits on a call into a level and on an unguarded script.
void host_set_call_seconds(host_time_limits *limits, double seconds);

void host_begin_timed_call(host_time_limit *limit);
void host_end_timed_call(host_time_limit *limit);

// Counts one beat. Returns true if it counted against an unguarded script, in which case the caller
// must find out whether a script is running at all, and reset `unguarded.beats` if none is.
bool host_count_beat(host_time_limits *limits);

// Returns a limit that has been exceeded by more than `extra_beats`, or NULL if there is none.
const host_time_limit *host_exceeded_limit(const host_time_limits *limits, int extra_beats);

#endif
