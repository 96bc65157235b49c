// Shader programs and their inputs.
#include "program.h"

#include "array.h"
#include "failure.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>

char *nd_read_file(const char *path, nd_error *error) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size >= 0 && size < INT_MAX && fseek(file, 0, SEEK_SET) == 0
                     ? nd_allocate((size_t)size + 1)
                     : NULL;
    if (!text || fread(text, 1, (size_t)size, file) != (size_t)size) {
        nd_set_error(error, ND_ERROR_PLATFORM, "cannot read %s: %s", path, strerror(errno));
        nd_deallocate(text);
        text = NULL;
    }
    if (file) {
        fclose(file);
    }
    return text;
}

static char *read_shader(const char *folder, const char *name, nd_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return nd_read_file(path, error);
}

static bool attach(GLuint program, GLenum stage, const char *folder, const char *name,
                   nd_error *error) {
    char *common = read_shader(folder, "common.glsl", error);
    char *own = common ? read_shader(folder, name, error) : NULL;
    GLint compiled = GL_FALSE;
    if (own) {
        const char *parts[] = {common, "\n#line 1\n", own};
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
    nd_deallocate(own);
    return compiled;
}

GLuint nd_build_program(const char *folder, const char *vertex_file, const char *fragment_file,
                        nd_error *error) {
    GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, folder, vertex_file, error) &&
        attach(program, GL_FRAGMENT_SHADER, folder, fragment_file, error)) {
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

void nd_describe_attributes(GLuint first, int count, const int *sizes, GLuint divisor) {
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
