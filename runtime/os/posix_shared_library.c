// Loading shared libraries on POSIX systems, through dlopen.
#include "shared_library.h"

#include <dlfcn.h>
#include <stdio.h>

// Passes on the result of a dl function, and records the cause if that result is NULL.
static void *check(void *result, nd_load_error *error) {
    if (!result) {
        const char *cause = dlerror();
        snprintf(error->message, sizeof error->message, "%s", cause ? cause : "no cause given");
    }
    return result;
}

nd_shared_library *nd_shared_library_open(const char *file, nd_load_error *error) {
    return check(dlopen(file, RTLD_LAZY | RTLD_LOCAL), error);
}

nd_any_function *nd_shared_library_find(nd_shared_library *library, const char *name,
                                        nd_load_error *error) {
    return (nd_any_function *)check(dlsym(library, name), error);
}
