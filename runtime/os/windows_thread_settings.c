// A thread's floating-point modes on Windows. The locale is left as it is.
#include "thread_settings.h"

void nd_use_standard_settings(nd_thread_settings *saved) {
    fegetenv(&saved->floating_point);
    fesetenv(FE_DFL_ENV);
}

void nd_restore_settings(const nd_thread_settings *saved) {
    fesetenv(&saved->floating_point);
}
