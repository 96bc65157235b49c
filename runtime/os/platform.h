// What the simulation asks of the operating system and the processor.
#ifndef ND_PLATFORM_H
#define ND_PLATFORM_H

// How many processors this process may run on.
int nd_processor_count(void);

// A clock for waiting and profiling. No result of the simulation depends on it.
double nd_clock_seconds(void);

void nd_yield_core(void);

// Tells the processor that this thread is polling.
static inline void nd_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
