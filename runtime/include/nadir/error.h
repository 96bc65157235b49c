// How a call reports that it failed.
//
// A function that can fail returns false or NULL, fills in the nd_error that is its last argument,
// and leaves its other arguments as they were. The error may be NULL. Arguments are checked in
// every build type.
#ifndef NADIR_ERROR_H
#define NADIR_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nd_error_code {
    ND_ERROR_NONE,
    ND_ERROR_ARGUMENT,     // A value that is not finite, is out of range or has no meaning.
    ND_ERROR_STALE_HANDLE, // The handle refers to an object that has been destroyed.
    ND_ERROR_MEMORY,       // An allocation failed.
    ND_ERROR_PLATFORM,     // The machine lacks something: a display, a file, an instruction set.
    ND_ERROR_LIMIT,        // The call would take the world past one of the ND_MAX_ limits.
} nd_error_code;

typedef struct nd_error {
    nd_error_code code;
    char message[256]; // One line that names the cause.
} nd_error;

#ifdef __cplusplus
}
#endif

#endif
