// The render passes of a frame, and their matrices. Every position is relative to the camera.
#include "renderer.h"

#include "clock.h"
#include "shader_program.h"
#include "world_instances.h"

#include <cglm/cglm.h>

// The camera's clip planes, in metres.
#define NEAR_PLANE 0.1f
#define FAR_PLANE 4000.0f

// The shadow map covers a box that is aligned with the sunlight. These are in metres.
#define SHADOW_RADIUS 48.0f // Half the box's width, across the light.
#define SHADOW_AHEAD 32.0f  // How far the box's centre is in front of the camera.
#define SHADOW_DEPTH 300.0f // Half the box's length, along the light.

#define SHADOW_TEXELS 2048 // The shadow map's width and height.

// The direction from any point to the sun.
#define TOWARD_SUN ((vec3){-0.55f, 0.72f, 0.423f})

bool nd_renderer_init(nd_renderer *renderer, nd_error *error) {
    glGenTextures(1, &renderer->shadow_map);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_TEXELS, SHADOW_TEXELS, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &renderer->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, renderer->shadow_map,
                           0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glGenVertexArrays(1, &renderer->empty_vertex_array);

    renderer->overlay_renderer = nd_overlay_renderer_create(error);
    return renderer->overlay_renderer != NULL;
}

bool nd_renderer_load_shaders(nd_renderer *renderer, const char *folder, nd_error *error) {
    static const char *const files[ND_PROGRAM_COUNT][2] = {
        [ND_BODY_PROGRAM] = {"body.vert", "body.frag"},
        [ND_SHADOW_PROGRAM] = {"body.vert", "shadow.frag"},
        [ND_SKY_PROGRAM] = {"sky.vert", "sky.frag"},
        [ND_FLAME_PROGRAM] = {"body.vert", "flame.frag"},
        [ND_WATER_PROGRAM] = {"water.vert", "water.frag"},
        [ND_UNDERWATER_PROGRAM] = {"sky.vert", "underwater.frag"},
        [ND_OVERLAY_PROGRAM] = {"overlay.vert", "overlay.frag"},
    };
    GLuint built[ND_PROGRAM_COUNT] = {0};
    bool ok = true;
    for (int i = 0; ok && i < ND_PROGRAM_COUNT; i++) {
        built[i] = nd_build_shader_program(folder, files[i][0], files[i][1], error);
        ok = built[i] != 0;
    }
    for (int i = 0; i < ND_PROGRAM_COUNT; i++) {
        glDeleteProgram(ok ? renderer->programs[i] : built[i]);
        renderer->programs[i] = ok ? built[i] : renderer->programs[i];
    }
    return ok;
}

void nd_renderer_free(nd_renderer *renderer) {
    nd_batches_free(&renderer->bodies);
    nd_batches_free(&renderer->flames);
    nd_water_renderer_free(&renderer->water);
    nd_overlay_renderer_destroy(renderer->overlay_renderer);
}

// Computes the shadow map's view-projection matrix. Its position in the world is snapped to whole
// texels, so that the edges of shadows do not shimmer as the camera moves.
static void compute_shadow_matrix(nd_point camera, vec3 forward, mat4 to_sun) {
    mat4 view, projection;
    vec3 center;
    glm_lookat(TOWARD_SUN, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_vec3_zero(view[3]);
    glm_mat4_mulv3(view, forward, 0, center);
    glm_vec3_scale(center, SHADOW_AHEAD, center);
    for (int axis = 0; axis < 2; axis++) {
        double from_origin =
            view[0][axis] * camera.x + view[1][axis] * camera.y + view[2][axis] * camera.z;
        center[axis] -=
            (float)remainder(from_origin + center[axis], 2.0 * SHADOW_RADIUS / SHADOW_TEXELS);
    }
    glm_ortho(center[0] - SHADOW_RADIUS, center[0] + SHADOW_RADIUS, center[1] - SHADOW_RADIUS,
              center[1] + SHADOW_RADIUS, -center[2] - SHADOW_DEPTH, -center[2] + SHADOW_DEPTH,
              projection);
    glm_mat4_mul(projection, view, to_sun);
}

static void set_matrix(GLuint program, const char *name, mat4 matrix) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, matrix[0]);
}

// Makes a program current, and sets one matrix and the uniforms of common.glsl.
static void use_program(const nd_frame *frame, GLuint program, const char *matrix_name,
                        mat4 matrix) {
    glUseProgram(program);
    set_matrix(program, matrix_name, matrix);
    glUniform3fv(glGetUniformLocation(program, "toward_sun"), 1, TOWARD_SUN);
    glUniform1i(glGetUniformLocation(program, "stars"), frame->stars);
}

static void set_drop_shadow(GLuint program, const nd_frame *frame) {
    nd_point at = frame->shadow.spot, camera = frame->camera.position;
    nd_vec3 up = frame->shadow.up;
    glUniform4f(glGetUniformLocation(program, "drop"), (float)(at.x - camera.x),
                (float)(at.y - camera.y), (float)(at.z - camera.z), frame->shadow.radius);
    glUniform3f(glGetUniformLocation(program, "drop_up"), up.x, up.y, up.z);
}

// Flames are translucent, so they are blended and do not write depth.
static void draw_flames(nd_renderer *renderer, const nd_frame *frame, mat4 to_clip) {
    use_program(frame, renderer->programs[ND_FLAME_PROGRAM], "to_clip", to_clip);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    renderer->draw_calls += nd_batches_draw(&renderer->flames);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static void begin_pass(GLuint target, int width, int height) {
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

bool nd_render(nd_renderer *renderer, const nd_frame *frame, GLuint target, nd_viewport viewport) {
    double start = nd_clock_seconds();
    int width = viewport.width, height = viewport.height;
    nd_quat q = frame->camera.rotation;
    versor rotation = {q.x, q.y, q.z, q.w};
    vec3 forward;
    mat4 view, projection, to_clip, from_clip, to_sun;
    glm_quat_rotatev(rotation, (vec3){0, 0, -1}, forward);
    glm_quat_mat4t(rotation, view);
    glm_perspective(glm_rad(frame->fov_deg), (float)width / (float)height, NEAR_PLANE, FAR_PLANE,
                    projection);
    glm_mat4_mul(projection, view, to_clip);
    glm_mat4_inv(to_clip, from_clip);
    compute_shadow_matrix(frame->camera.position, forward, to_sun);
    if (!nd_collect_bodies(&renderer->bodies, frame, to_clip, to_sun) ||
        !nd_collect_flames(&renderer->flames, frame) ||
        !nd_water_renderer_prepare(&renderer->water, frame, to_clip) ||
        !nd_overlay_renderer_prepare(renderer->overlay_renderer, frame, to_clip, viewport)) {
        return false;
    }
    renderer->prepare_seconds = nd_clock_seconds() - start;
    renderer->draw_calls = 1; // The sky takes one draw call.

    begin_pass(renderer->shadow_framebuffer, SHADOW_TEXELS, SHADOW_TEXELS);
    use_program(frame, renderer->programs[ND_SHADOW_PROGRAM], "to_clip", to_sun);
    renderer->draw_calls += nd_batches_draw(&renderer->bodies);

    begin_pass(target, width, height);
    use_program(frame, renderer->programs[ND_BODY_PROGRAM], "to_clip", to_clip);
    set_matrix(renderer->programs[ND_BODY_PROGRAM], "to_sun", to_sun);
    set_drop_shadow(renderer->programs[ND_BODY_PROGRAM], frame);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glEnable(GL_CULL_FACE);
    renderer->draw_calls += nd_batches_draw(&renderer->bodies);

    use_program(frame, renderer->programs[ND_SKY_PROGRAM], "from_clip", from_clip);
    glBindVertexArray(renderer->empty_vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    draw_flames(renderer, frame, to_clip);
    if (renderer->water.waters.count > 0) {
        bool underwater = renderer->water.at_camera.water.generation != 0;
        GLuint program = renderer->programs[underwater ? ND_UNDERWATER_PROGRAM : ND_WATER_PROGRAM];
        use_program(frame, program, "to_clip", to_clip);
        set_matrix(program, "from_clip", from_clip);
        glUniform2f(glGetUniformLocation(program, "clip_planes"), NEAR_PLANE, FAR_PLANE);
        renderer->draw_calls +=
            nd_water_renderer_draw(&renderer->water, program, target, width, height);
    }
    glDisable(GL_CULL_FACE);

    renderer->draw_calls += nd_overlay_renderer_draw(
        renderer->overlay_renderer, renderer->programs[ND_OVERLAY_PROGRAM], to_clip, viewport);
    return true;
}
