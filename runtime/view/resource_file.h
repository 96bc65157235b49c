// Reads the files that the renderer needs, which are its shaders.
#ifndef ND_RESOURCE_FILE_H
#define ND_RESOURCE_FILE_H

#include "nadir/error.h"

// Returns a file's contents with a zero byte after them, or NULL on failure. Release the result
// with nd_deallocate().
char *nd_read_resource_file(const char *path, nd_error *error);

#endif
