// Helpers that report a failure through an nd_error. Each accepts NULL for the error.
#ifndef ND_ERRORS_H
#define ND_ERRORS_H

#include "nadir/error.h"

#include <stdbool.h>

// Sets the error's code, and its message from a printf format.
__attribute__((format(printf, 3, 4))) void nd_set_error(nd_error *error, nd_error_code code,
                                                        const char *format, ...);

// Calls nd_set_error and evaluates to false, for use as `return nd_fail(...)`.
#define nd_fail(...) (nd_set_error(__VA_ARGS__), false)

// Reports ND_ERROR_MEMORY and returns false.
static inline bool nd_out_of_memory(nd_error *error) {
    return nd_fail(error, ND_ERROR_MEMORY, "out of memory");
}

// Returns true if `value` is in [low, high]. Otherwise reports an error that gives the argument's
// name and range, and returns false. NaN is never in range.
bool nd_check_range(const char *name, double value, double low, double high, nd_error *error);

#endif
