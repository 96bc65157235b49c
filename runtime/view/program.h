// Reading the files that drawing needs, and building shader programs from them.
#ifndef ND_PROGRAM_H
#define ND_PROGRAM_H

#include "nadir/error.h"

#include <glad/gl.h>

// The whole file with a zero after it, for nd_deallocate().
char *nd_read_file(const char *path, nd_error *error);

// Each file is compiled after the folder's common.glsl. Returns 0 on failure.
GLuint nd_build_program(const char *folder, const char *vertex_file, const char *fragment_file,
                        nd_error *error);

// Describes `count` float attributes of the bound buffer, from location `first`, packed in order.
void nd_describe_attributes(GLuint first, int count, const int *sizes, GLuint divisor);

#endif
