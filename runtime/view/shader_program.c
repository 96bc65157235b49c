// Compiles and links GLSL shader programs, and sets up their vertex attributes.
#include "shader_program.h"

#include "array.h"
#include "errors.h"
#include "resource_file.h"

#include <stdio.h>

#define MAX_PATH_SIZE 4096 // The longest path of a shader file, in bytes.

static char *read_shader(const char *folder, const char *name, nd_error *error) {
    char path[MAX_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return nd_read_resource_file(path, error);
}

// Compiles one shader file after common.glsl, and attaches it to `program`.
static bool compile_and_attach(GLuint program, GLenum stage, const char *folder, const char *name,
                               nd_error *error) {
    char *common = read_shader(folder, "common.glsl", error);
    char *source = common ? read_shader(folder, name, error) : NULL;
    GLint compiled = GL_FALSE;
    if (source) {
        // The #line directive makes the line numbers in an error match the shader's own file.
        const char *parts[] = {common, "\n#line 1\n", source};
        GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 3, parts, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            char log[200];
            glGetShaderInfoLog(shader, sizeof log, NULL, log);
            nd_set_error(error, ND_ERROR_PLATFORM, "%s: %s", name, log);
        }
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    nd_deallocate(common);
    nd_deallocate(source);
    return compiled;
}

GLuint nd_build_shader_program(const char *folder, const char *vertex_file,
                               const char *fragment_file, nd_error *error) {
    GLuint program = glCreateProgram();
    if (compile_and_attach(program, GL_VERTEX_SHADER, folder, vertex_file, error) &&
        compile_and_attach(program, GL_FRAGMENT_SHADER, folder, fragment_file, error)) {
        GLint linked;
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked) {
            return program;
        }
        char log[180];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        nd_set_error(error, ND_ERROR_PLATFORM, "%s with %s: %s", vertex_file, fragment_file, log);
    }
    glDeleteProgram(program);
    return 0;
}

void nd_set_vertex_attributes(GLuint first, int count, const int *sizes, GLuint divisor) {
    size_t stride = 0, offset = 0;
    for (int i = 0; i < count; i++) {
        stride += (size_t)sizes[i] * sizeof(float);
    }
    for (int i = 0; i < count; i++) {
        GLuint location = first + (GLuint)i;
        glEnableVertexAttribArray(location);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        const void *start = (const void *)offset;
        glVertexAttribPointer(location, sizes[i], GL_FLOAT, GL_FALSE, (GLsizei)stride, start);
        glVertexAttribDivisor(location, divisor);
        offset += (size_t)sizes[i] * sizeof(float);
    }
}
