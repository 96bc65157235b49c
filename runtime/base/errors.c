// Formatting error messages, and checking the range of an argument.
#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

void nd_set_error(nd_error *error, nd_error_code code, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool nd_check_range(const char *name, double value, double low, double high, nd_error *error) {
    // A limit that has been rounded to a float still counts as within the range.
    if ((value >= low && value <= high) || value == (float)low || value == (float)high) {
        return true;
    }
    return nd_fail(error, ND_ERROR_ARGUMENT, "%s must be from %g to %g, got %g", name, low, high,
                   value);
}
