// Builds OpenGL shader programs from files, and connects vertices and textures to them.
#ifndef ND_SHADER_PROGRAM_H
#define ND_SHADER_PROGRAM_H

#include "nadir/error.h"

#include <glad/gl.h>

// The texture unit of each sampler that the shaders name. Any other sampler reads unit 0, which is
// always the active one, and is also where textures are bound to be filled.
enum {
    ND_SHADOW_MAP_UNIT = 1,
    ND_WATER_DEPTH_UNIT,
    ND_POSE_TABLE_UNIT,
    ND_MORPH_TABLE_UNIT,
    ND_BASE_TEXTURE_UNIT,
    ND_EMISSION_TEXTURE_UNIT,
    ND_TEXTURE_UNIT_COUNT
};

// The files of one program. common.glsl is put before each of its two shaders.
typedef struct nd_shader_files {
    const char *vertex, *fragment;
    const char *fragment_library; // Put between common.glsl and `fragment`. May be NULL.
} nd_shader_files;

// Builds a program from files in `folder`. Returns 0 on failure.
GLuint nd_build_shader_program(const char *folder, nd_shader_files files, nd_error *error);

void nd_bind_texture(GLuint unit, GLuint texture);

// Makes a texture that is sampled without filtering, and leaves it bound to unit 0.
GLuint nd_create_plain_texture(void);

// Sets up `count` tightly packed float attributes in the bound buffer, at the locations from
// `first`. `sizes` gives the number of floats in each. `divisor` is 0 if the buffer has an element
// for each vertex, or 1 if it has one for each instance.
void nd_set_vertex_attributes(GLuint first, int count, const int *sizes, GLuint divisor);

#endif
