// Stands in for snprintf where Lua turns a value into text, so that a NaN is always "nan".
//
// The sign of a NaN means nothing, and 0/0 sets it on x86 but not on ARM.
#ifndef VM_NUMBER_FORMAT_H
#define VM_NUMBER_FORMAT_H

#include <stddef.h>

// `format` has one conversion, at its end, as all of Lua's have.
int vm_snprintf(char *text, size_t size, const char *format, ...);

// The same, for objects that were compiled with _FORTIFY_SOURCE.
int vm_snprintf_chk(char *text, size_t size, int flag, size_t capacity, const char *format, ...);

#endif
