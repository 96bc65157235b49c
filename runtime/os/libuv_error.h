// The text of a libuv error code, for the files in this folder that use libuv.
#ifndef ND_LIBUV_ERROR_H
#define ND_LIBUV_ERROR_H

#include <string.h>
#include <uv.h>

// Returns NULL if `result` is not an error. On POSIX systems a code is a negated errno, and the C
// library's wording is used so that it matches the errors of Lua's own `io` functions.
static inline const char *nd_libuv_error(int result) {
#ifdef _WIN32
    return result < 0 ? uv_strerror(result) : NULL;
#else
    return result < 0 ? strerror(-result) : NULL;
#endif
}

#endif
