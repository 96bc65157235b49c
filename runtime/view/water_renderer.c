// Only the nearest face of water is drawn at each pixel, so that where volumes adjoin or overlap
// they look like one. A first pass finds that face's depth, and the stencil lets it blend only
// once.
#include "water_renderer.h"

#include "maths.h"
#include "shader_program.h"

#include <cglm/cglm.h>

// The steepest slope of each ripple.
#define RIPPLE_SLOPE 0.03f
// The speed of the ripples through the water, in m/s.
#define RIPPLE_SPEED 0.45

// Ripples move with the volume and with its flow, which is how a current can be seen.
static void add_ripples(nd_drawn_water *drawn, const nd_frame *frame,
                        const nd_water_settings *water, nd_pose pose) {
    // In the volume's axes. They point every way, so that every face gets some.
    static const nd_vec3 wavenumbers[ND_DRAWN_WAVES - ND_WAVE_TRAINS] = {
        {2.1f, 0.9f, 1.3f}, {-1.7f, 1.9f, 3.1f}, {4.3f, -2.3f, -2.9f}, {-5.9f, -3.7f, -1.9f}};
    nd_world_info info = nd_world_describe(frame->world);
    double time = ((double)info.tick + frame->blend) / info.settings.rate;
    nd_point camera = nd_to_local(&pose, frame->camera.position);
    nd_vec3 flow = nd_unrotate(water->rotation, water->flow);
    for (int i = ND_WAVE_TRAINS; i < ND_DRAWN_WAVES; i++) {
        nd_vec3 k = wavenumbers[i - ND_WAVE_TRAINS], turned = nd_rotate(pose.rotation, k);
        double phase = k.x * camera.x + k.y * camera.y + k.z * camera.z -
                       (nd_dot(k, flow) + RIPPLE_SPEED * nd_length(k)) * time;
        glm_vec4_copy((vec4){turned.x, turned.y, turned.z, (float)remainder(phase, 2 * ND_PI)},
                      drawn->waves[i]);
        drawn->amplitudes[i] = RIPPLE_SLOPE / nd_length(k);
    }
}

static bool add_water(nd_water_renderer *renderer, const nd_frame *frame, nd_water handle,
                      vec4 frustum[6]) {
    nd_water_settings water;
    nd_water_placement placement;
    if (!nd_water_get(frame->world, handle, &water, NULL, NULL) ||
        !nd_water_get_placement(frame->world, handle, frame->blend, frame->camera.position,
                                &placement, NULL)) {
        return true; // The camera is outside the world.
    }
    nd_shape_info info = nd_shape_describe(water.volume);
    nd_drawn_water drawn = {
        renderer->vertices.count,
        .color = {water.color.red, water.color.green, water.color.blue, 1 - water.transparency},
        .size = nd_length(nd_sub(info.high, info.low)) + water.wave_height};
    nd_vec3 center = nd_add(nd_displacement(frame->camera.position, placement.pose.position),
                            nd_rotate(placement.pose.rotation, nd_lerp(info.low, info.high, 0.5f)));
    if (renderer->at_camera.water.generation == 0) {
        for (int i = 0; i < 6; i++) {
            if (glm_vec4_dot(frustum[i], (vec4){center.x, center.y, center.z, 1}) <
                -drawn.size / 2) {
                return true;
            }
        }
        if (!nd_add_water_mesh(&renderer->vertices, frame, &water, placement.pose)) {
            return false;
        }
    }
    drawn.vertex_count = renderer->vertices.count - drawn.first_vertex;
    for (int i = 0; i < ND_WAVE_TRAINS; i++) {
        nd_wave wave = placement.waves[i];
        glm_vec4_copy((vec4){wave.wavenumber.x, wave.wavenumber.y, wave.wavenumber.z, wave.phase},
                      drawn.waves[i]);
        drawn.amplitudes[i] = wave.amplitude;
    }
    add_ripples(&drawn, frame, &water, placement.pose);
    if (!nd_reserve_more(&renderer->waters, 1)) {
        return false;
    }
    nd_push(&renderer->waters, drawn);
    return true;
}

bool nd_water_renderer_prepare(nd_water_renderer *renderer, const nd_frame *frame, mat4 to_clip) {
    vec4 frustum[6];
    glm_frustum_planes(to_clip, frustum);
    renderer->vertices.count = renderer->waters.count = 0;
    renderer->at_camera = (nd_water_sample){0};
    nd_world_water_at(frame->world, frame->camera.position, &renderer->at_camera, NULL);
    if (renderer->at_camera.water.generation != 0) {
        return add_water(renderer, frame, renderer->at_camera.water, frustum);
    }
    bool ok = true;
    for (nd_water handle = {0}; ok && nd_water_next(frame->world, &handle);) {
        ok = add_water(renderer, frame, handle, frustum);
    }
    return ok;
}

static void resize_depth_copy(nd_depth_copy *copy, int width, int height) {
    if (!copy->texture) {
        copy->texture = nd_create_plain_texture();
        glGenFramebuffers(1, &copy->framebuffer);
    }
    glBindTexture(GL_TEXTURE_2D, copy->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, width, height, 0, GL_DEPTH_STENCIL,
                 GL_UNSIGNED_INT_24_8, NULL);
    glBindFramebuffer(GL_FRAMEBUFFER, copy->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D,
                           copy->texture, 0);
    glDrawBuffers(1, (GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
}

// Binds the vertex array and the depth textures, after making or resizing them if need be.
static void bind_objects(nd_water_renderer *renderer, int width, int height) {
    if (!renderer->vertex_array) {
        glGenVertexArrays(1, &renderer->vertex_array);
        glGenBuffers(1, &renderer->vertex_buffer);
    }
    glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->vertex_buffer);
    nd_set_vertex_attributes(0, 3, (int[]){3, 3, 3}, 0);
    if (width != renderer->width || height != renderer->height) {
        renderer->width = width;
        renderer->height = height;
        resize_depth_copy(&renderer->scene_depth, width, height);
        resize_depth_copy(&renderer->water_depth, width, height);
    }
    glBindTexture(GL_TEXTURE_2D, renderer->scene_depth.texture);
    nd_bind_texture(ND_WATER_DEPTH_UNIT, renderer->water_depth.texture);
}

static void copy_depth(const nd_water_renderer *renderer, GLuint from, GLuint to) {
    int width = renderer->width, height = renderer->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
}

static void set_uniforms(GLuint program, const nd_drawn_water *water) {
    nd_rgba color = water->color;
    glUniform4f(glGetUniformLocation(program, "water_color"), color.red, color.green, color.blue,
                color.alpha);
    glUniform1f(glGetUniformLocation(program, "water_size"), water->size);
    glUniform4fv(glGetUniformLocation(program, "waves"), ND_DRAWN_WAVES, water->waves[0]);
    glUniform1fv(glGetUniformLocation(program, "amplitudes"), ND_DRAWN_WAVES, water->amplitudes);
}

static void draw_meshes(const nd_water_renderer *renderer, GLuint program) {
    for (uint32_t i = 0; i < renderer->waters.count; i++) {
        const nd_drawn_water *water = &renderer->waters.items[i];
        set_uniforms(program, water);
        glDrawArrays(GL_TRIANGLES, (GLint)water->first_vertex, (GLsizei)water->vertex_count);
    }
}

static void draw_surfaces(const nd_water_renderer *renderer, GLuint program) {
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)nd_bytes(&renderer->vertices),
                 renderer->vertices.items, GL_STREAM_DRAW);
    // The offset hides a side of the water that lies in a wall.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 2);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_meshes(renderer, program);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);

    glClear(GL_STENCIL_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 0, ~0u);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    draw_meshes(renderer, program);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

// sky.vert makes its own vertices, so the attributes are turned off.
static void draw_underwater(const nd_water_renderer *renderer, GLuint program) {
    set_uniforms(program, renderer->waters.items);
    for (GLuint i = 0; i < 3; i++) {
        glDisableVertexAttribArray(i);
    }
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_DEPTH_TEST);
}

int nd_water_renderer_draw(nd_water_renderer *renderer, GLuint program, GLuint target, int width,
                           int height) {
    bool underwater = renderer->at_camera.water.generation != 0;
    bind_objects(renderer, width, height);
    copy_depth(renderer, target, renderer->scene_depth.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    if (underwater) {
        draw_underwater(renderer, program);
    } else {
        draw_surfaces(renderer, program);
        copy_depth(renderer, target, renderer->water_depth.framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target);
    }
    glDisable(GL_BLEND);
    return underwater ? 1 : 2 * (int)renderer->waters.count;
}

void nd_water_renderer_free(nd_water_renderer *renderer) {
    nd_free(&renderer->vertices);
    nd_free(&renderer->waters);
}
