// The calling thread's settings that would change a script's results: the locale, which decides
// the decimal point, and the floating-point modes, such as rounding and flushing to zero.
#ifndef ND_THREAD_SETTINGS_H
#define ND_THREAD_SETTINGS_H

#include <fenv.h>

typedef struct nd_thread_settings {
    fenv_t floating_point;
    void *locale; // The system's own handle.
} nd_thread_settings;

// Gives the calling thread the settings that a C program starts with, and saves its own.
void nd_use_standard_settings(nd_thread_settings *saved);
void nd_restore_settings(const nd_thread_settings *saved);

#endif
