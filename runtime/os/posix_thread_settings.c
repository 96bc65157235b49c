// A thread's locale and floating-point modes on POSIX systems.
#include "thread_settings.h"

#include <locale.h>

// glibc and musl return a static object for the "C" locale, so making it costs nothing. If it
// cannot be made, uselocale is given no locale, and changes nothing.
void nd_use_standard_settings(nd_thread_settings *saved) {
    fegetenv(&saved->floating_point);
    fesetenv(FE_DFL_ENV);
    saved->locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void nd_restore_settings(const nd_thread_settings *saved) {
    locale_t standard = uselocale(saved->locale);
    if (standard != saved->locale) {
        freelocale(standard);
    }
    fesetenv(&saved->floating_point);
}
