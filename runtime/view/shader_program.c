// Compiles and links GLSL shader programs, and sets up their vertex attributes and textures.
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

// Compiles a shader file after common.glsl and `library`, which may be NULL, and attaches it to
// `program`.
static bool compile_and_attach(GLuint program, GLenum stage, const char *folder,
                               const char *library, const char *name, nd_error *error) {
    char *common = read_shader(folder, "common.glsl", error);
    char *shared = common && library ? read_shader(folder, library, error) : NULL;
    char *source = common && (shared || !library) ? read_shader(folder, name, error) : NULL;
    GLint compiled = GL_FALSE;
    if (source) {
        // The #line directives make the line numbers in an error match each file's own.
        const char *parts[] = {common, "\n#line 1\n", shared ? shared : "", "\n#line 1\n", source};
        GLuint shader = glCreateShader(stage);
        glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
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
    nd_deallocate(shared);
    nd_deallocate(source);
    return compiled;
}

static void assign_texture_units(GLuint program) {
    static const char *const samplers[ND_TEXTURE_UNIT_COUNT] = {
        [ND_SHADOW_MAP_UNIT] = "shadow_map",     [ND_WATER_DEPTH_UNIT] = "water_depth",
        [ND_POSE_TABLE_UNIT] = "pose_table",     [ND_MORPH_TABLE_UNIT] = "morph_table",
        [ND_BASE_TEXTURE_UNIT] = "base_texture", [ND_EMISSION_TEXTURE_UNIT] = "emission_texture"};
    glUseProgram(program);
    for (int unit = 1; unit < ND_TEXTURE_UNIT_COUNT; unit++) {
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    }
}

GLuint nd_build_shader_program(const char *folder, nd_shader_files files, nd_error *error) {
    GLuint program = glCreateProgram();
    if (compile_and_attach(program, GL_VERTEX_SHADER, folder, NULL, files.vertex, error) &&
        compile_and_attach(program, GL_FRAGMENT_SHADER, folder, files.fragment_library,
                           files.fragment, error)) {
        GLint linked;
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked) {
            assign_texture_units(program);
            return program;
        }
        char log[180];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        nd_set_error(error, ND_ERROR_PLATFORM, "%s with %s: %s", files.vertex, files.fragment, log);
    }
    glDeleteProgram(program);
    return 0;
}

void nd_bind_texture(GLuint unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

GLuint nd_create_plain_texture(void) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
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
