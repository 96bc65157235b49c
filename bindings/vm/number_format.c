// Formats one value for Lua, leaving out the sign of a NaN.
#include "number_format.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static int format_value(char *text, size_t size, const char *format, va_list value) {
    if (!strchr("aAeEfFgG", format[strlen(format) - 1])) {
        return vsnprintf(text, size, format, value);
    }
    double number = va_arg(value, double);
    return snprintf(text, size, format, isnan(number) ? fabs(number) : number);
}

int vm_snprintf(char *text, size_t size, const char *format, ...) {
    va_list value;
    va_start(value, format);
    int length = format_value(text, size, format, value);
    va_end(value);
    return length;
}

int vm_snprintf_chk(char *text, size_t size, int flag, size_t capacity, const char *format, ...) {
    (void)flag;
    va_list value;
    va_start(value, format);
    int length = format_value(text, size < capacity ? size : capacity, format, value);
    va_end(value);
    return length;
}
