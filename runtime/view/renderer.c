// The render passes of a frame. Every position is relative to the camera.
#include "renderer.h"

#include "clock.h"
#include "errors.h"
#include "shader_program.h"
#include "world_instances.h"

#include <cglm/cglm.h>

// The values of `water_view` in lighting.glsl.
enum {
    NO_WATER,
    OUTSIDE_WATER,
    IN_WATER
};

// One camera's picture, which fills the view or a viewport of it.
typedef struct picture {
    nd_renderer *renderer;
    nd_frame frame; // With this picture's camera and overlay.
    nd_camera_matrices camera;
    GLuint target;
    nd_viewport whole;    // The size of `target`.
    GLint left, bottom;   // The picture's place in `target`, in pixels.
    nd_viewport viewport; // The picture's own size.
    int water_view;
} picture;

bool nd_renderer_init(nd_renderer *renderer, nd_error *error) {
    glGenTextures(1, &renderer->shadow_map);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, ND_SHADOW_TEXELS, ND_SHADOW_TEXELS, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    nd_bind_texture(ND_SHADOW_MAP_UNIT, renderer->shadow_map);
    glGenFramebuffers(1, &renderer->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, renderer->shadow_map,
                           0);
    glDrawBuffers(1, (GLenum[]){GL_NONE});
    glReadBuffer(GL_NONE);
    glGenVertexArrays(1, &renderer->empty_vertex_array);

    renderer->overlay_renderer = nd_overlay_renderer_create(error);
    return renderer->overlay_renderer != NULL;
}

bool nd_renderer_load_shaders(nd_renderer *renderer, const char *folder, nd_error *error) {
    static const nd_shader_files files[ND_PROGRAM_COUNT] = {
        [ND_BODY_PROGRAM] = {"body.vert", "body.frag", "lighting.glsl"},
        [ND_SHADOW_PROGRAM] = {"body.vert", "shadow.frag"},
        [ND_MODEL_PROGRAM] = {"model.vert", "model.frag", "lighting.glsl"},
        [ND_MODEL_SHADOW_PROGRAM] = {"model.vert", "model_shadow.frag"},
        [ND_SKY_PROGRAM] = {"sky.vert", "sky.frag"},
        [ND_FLAME_PROGRAM] = {"body.vert", "flame.frag", "lighting.glsl"},
        [ND_WATER_PROGRAM] = {"water.vert", "water.frag"},
        [ND_UNDERWATER_PROGRAM] = {"sky.vert", "underwater.frag"},
        [ND_RESTORE_DEPTH_PROGRAM] = {"sky.vert", "restore_depth.frag"},
        [ND_OVERLAY_PROGRAM] = {"overlay.vert", "overlay.frag"},
    };
    GLuint built[ND_PROGRAM_COUNT] = {0};
    bool ok = true;
    for (int i = 0; ok && i < ND_PROGRAM_COUNT; i++) {
        built[i] = nd_build_shader_program(folder, files[i], error);
        ok = built[i] != 0;
    }
    for (int i = 0; i < ND_PROGRAM_COUNT; i++) {
        glDeleteProgram(ok ? renderer->programs[i] : built[i]);
        renderer->programs[i] = ok ? built[i] : renderer->programs[i];
    }
    if (ok) {
        renderer->models.lit_program = nd_locate_model_uniforms(built[ND_MODEL_PROGRAM]);
        renderer->models.shadow_program = nd_locate_model_uniforms(built[ND_MODEL_SHADOW_PROGRAM]);
    }
    return ok;
}

void nd_renderer_free(nd_renderer *renderer) {
    nd_batches_free(&renderer->bodies);
    nd_batches_free(&renderer->flames);
    nd_free(&renderer->modelled_bodies);
    nd_model_renderer_free(&renderer->models);
    nd_free(&renderer->translucent);
    nd_free(&renderer->translucent_run);
    nd_free(&renderer->tags);
    nd_water_renderer_free(&renderer->water);
    nd_overlay_renderer_destroy(renderer->overlay_renderer);
}

static void set_matrix(GLuint program, const char *name, mat4 matrix) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, matrix[0]);
}

static void use_shadow_program(picture *drawn, int which) {
    GLuint program = drawn->renderer->programs[which];
    glUseProgram(program);
    set_matrix(program, "to_clip", drawn->camera.to_sun);
}

// Makes a program current, and sets the uniforms that are the same throughout a picture.
static GLuint use_program(picture *drawn, int which) {
    const nd_frame *frame = &drawn->frame;
    GLuint program = drawn->renderer->programs[which];
    glUseProgram(program);
    set_matrix(program, "to_clip", drawn->camera.to_clip);
    set_matrix(program, "from_clip", drawn->camera.from_clip);
    set_matrix(program, "to_sun", drawn->camera.to_sun);
    glUniform2f(glGetUniformLocation(program, "clip_planes"), ND_NEAR_PLANE, ND_FAR_PLANE);
    glUniform3fv(glGetUniformLocation(program, "toward_sun"), 1, ND_TOWARD_SUN);
    glUniform1i(glGetUniformLocation(program, "stars"), frame->stars);

    nd_point at = frame->shadow.spot, camera = frame->camera.position;
    nd_vec3 up = frame->shadow.up;
    glUniform4f(glGetUniformLocation(program, "drop"), (float)(at.x - camera.x),
                (float)(at.y - camera.y), (float)(at.z - camera.z), frame->shadow.radius);
    glUniform3f(glGetUniformLocation(program, "drop_up"), up.x, up.y, up.z);

    const nd_water_sample *water = &drawn->renderer->water.at_camera;
    glUniform1i(glGetUniformLocation(program, "water_view"), drawn->water_view);
    glUniform4f(glGetUniformLocation(program, "water_surface"), water->up.x, water->up.y,
                water->up.z, water->depth);
    return program;
}

// Collects and uploads all of the world that the picture shows.
static bool prepare_world(picture *drawn, nd_error *error) {
    nd_renderer *renderer = drawn->renderer;
    const nd_frame *frame = &drawn->frame;
    return nd_model_renderer_prepare(&renderer->models, frame, &drawn->camera, error) &&
           ((nd_collect_bodies(&renderer->bodies, frame, &drawn->camera,
                               &renderer->modelled_bodies) &&
             nd_collect_flames(&renderer->flames, frame) &&
             nd_sort_translucent(&renderer->translucent, &renderer->bodies, &renderer->flames,
                                 &renderer->models.draws) &&
             nd_reserve(&renderer->translucent_run, renderer->translucent.count) &&
             nd_water_renderer_prepare(&renderer->water, frame, drawn->camera.to_clip)) ||
            nd_out_of_memory(error));
}

static void draw_shadow_map(picture *drawn) {
    nd_renderer *renderer = drawn->renderer;
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glViewport(0, 0, ND_SHADOW_TEXELS, ND_SHADOW_TEXELS);
    glClear(GL_DEPTH_BUFFER_BIT);
    use_shadow_program(drawn, ND_SHADOW_PROGRAM);
    renderer->draw_calls += nd_batches_draw_shadows(&renderer->bodies);
    use_shadow_program(drawn, ND_MODEL_SHADOW_PROGRAM);
    renderer->draw_calls += nd_draw_model_shadows(&renderer->models);
}

// Draws one triangle over the whole picture, with a program that is built on sky.vert.
static void cover_picture(picture *drawn, int which) {
    use_program(drawn, which);
    glBindVertexArray(drawn->renderer->empty_vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    drawn->renderer->draw_calls++;
}

static void draw_opaque(picture *drawn) {
    nd_renderer *renderer = drawn->renderer;
    use_program(drawn, ND_BODY_PROGRAM);
    renderer->draw_calls += nd_batches_draw_opaque(&renderer->bodies);
    use_program(drawn, ND_MODEL_PROGRAM);
    renderer->draw_calls += nd_draw_opaque_models(&renderer->models);

    cover_picture(drawn, ND_SKY_PROGRAM);
}

// Takes the water out of the depth buffer, so that translucent things and debug lines, which are
// drawn later, show through it.
static void restore_scene_depth(picture *drawn) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthFunc(GL_ALWAYS);
    cover_picture(drawn, ND_RESTORE_DEPTH_PROGRAM);
    glDepthFunc(GL_LEQUAL);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static void draw_water(picture *drawn) {
    nd_renderer *renderer = drawn->renderer;
    if (renderer->water.waters.count > 0) {
        bool underwater = renderer->water.at_camera.water.generation != 0;
        GLuint program = use_program(drawn, underwater ? ND_UNDERWATER_PROGRAM : ND_WATER_PROGRAM);
        renderer->draw_calls += nd_water_renderer_draw(&renderer->water, program, drawn->target,
                                                       drawn->whole.width, drawn->whole.height);
        drawn->water_view = underwater ? IN_WATER : OUTSIDE_WATER;
    }
    if (drawn->water_view == OUTSIDE_WATER) {
        restore_scene_depth(drawn);
    }
}

// Draws the translucent items from `first` that are instances of one mesh, in one call. Returns the
// index of the next item.
static uint32_t draw_translucent_run(nd_renderer *renderer, uint32_t first) {
    const nd_translucent_item *items = renderer->translucent.items;
    const nd_mesh_batches *batches =
        items[first].kind == ND_TRANSLUCENT_FLAME ? &renderer->flames : &renderer->bodies;
    const nd_mesh_batch *batch = &batches->items[items[first].batch];
    uint32_t next = first;
    renderer->translucent_run.count = 0;
    while (next < renderer->translucent.count && items[next].kind == items[first].kind &&
           items[next].batch == items[first].batch) {
        nd_push(&renderer->translucent_run, batch->translucent.items[items[next++].index].instance);
    }
    nd_batch_draw_instances(batch, renderer->translucent_run.items, next - first);
    renderer->draw_calls++;
    return next;
}

static void draw_translucent(picture *drawn) {
    static const int programs[] = {[ND_TRANSLUCENT_SHAPE] = ND_BODY_PROGRAM,
                                   [ND_TRANSLUCENT_FLAME] = ND_FLAME_PROGRAM,
                                   [ND_TRANSLUCENT_MODEL] = ND_MODEL_PROGRAM};
    nd_renderer *renderer = drawn->renderer;
    for (size_t kind = 0; kind < sizeof programs / sizeof *programs; kind++) {
        use_program(drawn, programs[kind]);
    }
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    for (uint32_t i = 0; i < renderer->translucent.count;) {
        nd_translucent_item item = renderer->translucent.items[i];
        glUseProgram(renderer->programs[programs[item.kind]]);
        if (item.kind == ND_TRANSLUCENT_MODEL) {
            renderer->draw_calls += nd_draw_translucent_group(
                &renderer->models, &renderer->models.draws.groups.items[item.index]);
            i++;
        } else {
            i = draw_translucent_run(renderer, i);
        }
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

// Draws an overlay, which may be NULL, within the OpenGL viewport that is set.
static bool draw_overlay(picture *drawn, const nd_overlay *overlay, nd_error *error) {
    nd_renderer *renderer = drawn->renderer;
    double start = nd_clock_seconds();
    nd_frame frame = drawn->frame;
    frame.overlay = overlay;
    if (!nd_overlay_renderer_prepare(renderer->overlay_renderer, &frame, drawn->camera.to_clip,
                                     drawn->viewport)) {
        return nd_out_of_memory(error);
    }
    renderer->prepare_seconds += nd_clock_seconds() - start;
    glEnable(GL_DEPTH_TEST);
    renderer->draw_calls +=
        nd_overlay_renderer_draw(renderer->overlay_renderer, renderer->programs[ND_OVERLAY_PROGRAM],
                                 drawn->camera.to_clip, drawn->viewport);
    return true;
}

// Draws all of a picture but its overlay, and leaves the OpenGL viewport on it.
static bool draw_world(picture *drawn, nd_error *error) {
    int width = drawn->viewport.width, height = drawn->viewport.height;
    double start = nd_clock_seconds();
    nd_compute_camera_matrices(&drawn->frame, (float)width / (float)height, &drawn->camera);
    if (!prepare_world(drawn, error)) {
        return false;
    }
    drawn->renderer->prepare_seconds += nd_clock_seconds() - start;

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    draw_shadow_map(drawn);

    glBindFramebuffer(GL_FRAMEBUFFER, drawn->target);
    glViewport(drawn->left, drawn->bottom, width, height);
    glScissor(drawn->left, drawn->bottom, width, height);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    draw_opaque(drawn);
    draw_water(drawn);
    draw_translucent(drawn);
    glDisable(GL_CULL_FACE);
    glDisable(GL_SCISSOR_TEST);
    return true;
}

// Returns the picture for a viewport of `whole`. Its edges are rounded, so that neighbours meet.
static picture make_viewport_picture(const picture *whole, const nd_frame_viewport *viewport) {
    picture part = *whole;
    float width = (float)whole->whole.width, height = (float)whole->whole.height;
    int top = (int)lroundf(viewport->y * height),
        bottom = (int)lroundf((viewport->y + viewport->height) * height);
    part.left = (GLint)lroundf(viewport->x * width);
    part.bottom = whole->whole.height - bottom;
    part.viewport.width = (int)lroundf((viewport->x + viewport->width) * width) - part.left;
    part.viewport.height = bottom - top;
    part.frame.camera = viewport->camera;
    part.frame.fov_deg = viewport->fov_deg;
    part.frame.shadow = viewport->shadow;
    part.frame.viewer = viewport->viewer;
    return part;
}

// Divides an overlay into what it has in the world, and what it has on the screen. Both borrow its
// memory. `on_screen` keeps the tags, which are not drawn where there is no camera.
static bool divide_overlay(nd_renderer *renderer, const nd_overlay *overlay, nd_overlay *in_world,
                           nd_overlay *on_screen) {
    renderer->tags.count = 0;
    if (!nd_reserve(&renderer->tags, overlay->items.count)) {
        return false;
    }
    for (uint32_t i = 0; i < overlay->items.count; i++) {
        if (overlay->items.items[i].kind == ND_ITEM_TAG) {
            nd_push(&renderer->tags, overlay->items.items[i]);
        }
    }
    *in_world = *on_screen = *overlay;
    in_world->items.items = renderer->tags.items;
    in_world->items.count = renderer->tags.count;
    on_screen->lines.count = 0;
    return true;
}

static bool draw_split_screen(picture *whole, nd_error *error) {
    const nd_frame *frame = &whole->frame;
    nd_overlay in_world = {0}, on_screen = {0};
    if (frame->overlay && !divide_overlay(whole->renderer, frame->overlay, &in_world, &on_screen)) {
        return nd_out_of_memory(error);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, whole->target);
    glClear(GL_COLOR_BUFFER_BIT);
    for (uint32_t i = 0; i < frame->viewport_count; i++) {
        picture part = make_viewport_picture(whole, &frame->viewports[i]);
        if (part.viewport.width > 0 && part.viewport.height > 0 &&
            !(draw_world(&part, error) && draw_overlay(&part, &in_world, error) &&
              draw_overlay(&part, frame->viewports[i].overlay, error))) {
            return false;
        }
    }
    glViewport(0, 0, whole->whole.width, whole->whole.height);
    return draw_overlay(whole, &on_screen, error);
}

bool nd_render(nd_renderer *renderer, const nd_frame *frame, GLuint target, nd_viewport viewport,
               nd_error *error) {
    picture whole = {renderer, *frame, .target = target, .whole = viewport, .viewport = viewport};
    renderer->draw_calls = 0;
    renderer->prepare_seconds = 0;
    bool ok = frame->viewport_count > 0
                  ? draw_split_screen(&whole, error)
                  : draw_world(&whole, error) && draw_overlay(&whole, frame->overlay, error);
    nd_model_cache_end_frame(&renderer->models.cache);
    return ok;
}
