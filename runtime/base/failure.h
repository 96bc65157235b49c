// Filling in an nd_error. Each function returns false, so that a caller can return its result.
#ifndef ND_FAILURE_H
#define ND_FAILURE_H

#include "nadir/error.h"

#include <stdbool.h>

__attribute__((format(printf, 3, 4))) void nd_set_error(nd_error *error, nd_error_code code,
                                                        const char *format, ...);

#define nd_fail(...) (nd_set_error(__VA_ARGS__), false)

static inline bool nd_out_of_memory(nd_error *error) {
    return nd_fail(error, ND_ERROR_MEMORY, "out of memory");
}

// True when `value` lies from `low` to `high`. Otherwise the error names it and its range.
bool nd_check_range(const char *name, double value, double low, double high, nd_error *error);

#endif
