// The number of processors, and the processor's hint for spin loops.
#ifndef ND_PROCESSOR_H
#define ND_PROCESSOR_H

// The number of logical processors that this process is allowed to run on. At least 1.
int nd_processor_count(void);

// Tells the processor that this thread is in a spin loop, so that it can save power or favour the
// core's other hardware thread.
static inline void nd_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
