// Counts how long scripts have been running, against the three time limits.
#include "time_limits.h"

#include <stddef.h>

// A call's first beat can come at once, so one more is allowed.
static int beats_in(double seconds) {
    return seconds > 0 ? (int)(seconds * HOST_BEATS_PER_SECOND) + 1 : 0;
}

static bool is_guarded(const host_time_limits *limits) {
    return limits->call.depth > 0 || limits->scenario.depth > 0;
}

void host_time_limits_init(host_time_limits *limits, const char *flag, bool watches_unguarded) {
    limits->watches_unguarded = watches_unguarded;
    limits->call.flag = limits->unguarded.flag = flag;
    limits->scenario.flag = "--timeout";
}

void host_set_call_seconds(host_time_limits *limits, double seconds) {
    limits->call.seconds = seconds;
    if (limits->watches_unguarded) {
        limits->unguarded.seconds = seconds;
        limits->unguarded.allowed_beats = beats_in(seconds);
    }
}

void host_begin_timed_call(host_time_limit *limit) {
    if (limit->depth++ == 0) {
        limit->beats = 0;
        limit->allowed_beats = beats_in(limit->seconds);
    }
}

void host_end_timed_call(host_time_limit *limit) {
    if (--limit->depth == 0) {
        limit->allowed_beats = 0;
    }
}

// The count stops once the call is stuck, so that it cannot overflow.
static void count_beat(host_time_limit *limit) {
    if (limit->beats <= limit->allowed_beats + HOST_STUCK_BEATS) {
        limit->beats++;
    }
}

bool host_count_beat(host_time_limits *limits) {
    count_beat(&limits->call);
    count_beat(&limits->scenario);
    bool is_unguarded = !is_guarded(limits) && limits->unguarded.allowed_beats > 0;
    if (is_unguarded) {
        count_beat(&limits->unguarded);
    }
    return is_unguarded;
}

static bool is_exceeded(const host_time_limit *limit, int extra_beats) {
    int allowed = limit->allowed_beats; // Read once, since the call may end meanwhile.
    return allowed > 0 && limit->beats > allowed + extra_beats;
}

const host_time_limit *host_exceeded_limit(const host_time_limits *limits, int extra_beats) {
    if (is_exceeded(&limits->call, extra_beats)) {
        return &limits->call;
    }
    if (is_exceeded(&limits->scenario, extra_beats)) {
        return &limits->scenario;
    }
    return !is_guarded(limits) && is_exceeded(&limits->unguarded, extra_beats) ? &limits->unguarded
                                                                               : NULL;
}
