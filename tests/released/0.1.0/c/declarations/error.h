// Checks what nadir/error.h declared in 0.1.0.
#ifndef RELEASED_ERROR_H
#define RELEASED_ERROR_H

#include "../macros.h"

TYPE(enum, nd_error_code);
VALUE(ND_ERROR_NONE, 0);
VALUE(ND_ERROR_ARGUMENT, 1);
VALUE(ND_ERROR_STALE_HANDLE, 2);
VALUE(ND_ERROR_MEMORY, 3);
VALUE(ND_ERROR_PLATFORM, 4);
VALUE(ND_ERROR_LIMIT, 5);

FIRST_FIELD(nd_error, code, nd_error_code);
NEXT_FIELD(nd_error, code, message, char[256]);

#endif
