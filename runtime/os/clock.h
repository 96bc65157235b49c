// A monotonic clock, and sleeping. No result of the simulation may depend on either.
#ifndef ND_CLOCK_H
#define ND_CLOCK_H

// The longest single sleep or timed wait, in seconds (11 days). Windows counts a timeout in 32 bits
// of milliseconds, which is 49 days.
#define ND_MAX_WAIT_SECONDS 1e6

// Seconds since an arbitrary start. Setting the system's date does not affect this clock.
double nd_clock_seconds(void);

// Blocks the calling thread for a time, which is first limited by nd_clamp_wait().
void nd_sleep(double seconds);

// Limits a time to the range from 0 to ND_MAX_WAIT_SECONDS. NaN becomes 0.
static inline double nd_clamp_wait(double seconds) {
    return seconds > ND_MAX_WAIT_SECONDS ? ND_MAX_WAIT_SECONDS : seconds > 0 ? seconds : 0;
}

#endif
