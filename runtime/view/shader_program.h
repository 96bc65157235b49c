// Builds OpenGL shader programs from files, and describes vertex layouts to OpenGL.
#ifndef ND_SHADER_PROGRAM_H
#define ND_SHADER_PROGRAM_H

#include "nadir/error.h"

#include <glad/gl.h>

// Builds a program from two files in `folder`. The folder's common.glsl is put before each of them.
// Returns 0 on failure.
GLuint nd_build_shader_program(const char *folder, const char *vertex_file,
                               const char *fragment_file, nd_error *error);

// Sets up `count` tightly packed float attributes in the bound buffer, at the locations from
// `first`. `sizes` gives the number of floats in each. `divisor` is 0 if the buffer has an element
// for each vertex, or 1 if it has one for each instance.
void nd_set_vertex_attributes(GLuint first, int count, const int *sizes, GLuint divisor);

#endif
