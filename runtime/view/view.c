// The public view functions. A view owns an OpenGL context, a renderer, and the render targets that
// frames are drawn into, presented from and saved from.
#include "errors.h"
#include "gamepads.h"
#include "offscreen.h"
#include "renderer.h"
#include "window.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdio.h>

#define MSAA_SAMPLES 4

// A framebuffer, with its colour and depth renderbuffers.
typedef struct render_target {
    GLuint framebuffer, color, depth;
} render_target;

struct nd_view {
    // Exactly one of `window` and `offscreen` is set, and provides the context.
    nd_window *window;
    nd_offscreen *offscreen;
    nd_renderer renderer;
    render_target multisampled; // Frames are drawn here if `samples` is not 0.
    render_target resolved;     // The finished frame, with one sample per pixel.
    int width, height, samples;
    float ui_scale;
    char *shader_folder;
};

// Replaces one renderbuffer of the bound framebuffer with a new one of the view's size.
static void recreate_renderbuffer(GLuint *buffer, GLenum attachment, GLenum format, int samples,
                                  const nd_view *view) {
    glDeleteRenderbuffers(1, buffer);
    glGenRenderbuffers(1, buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, view->width, view->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *buffer);
}

static bool resize_target(render_target *target, int samples, const nd_view *view) {
    if (!target->framebuffer) {
        glGenFramebuffers(1, &target->framebuffer);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    recreate_renderbuffer(&target->color, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples, view);
    recreate_renderbuffer(&target->depth, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, samples,
                          view);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool resize(nd_view *view, int width, int height, nd_error *error) {
    view->width = width;
    view->height = height;
    return (resize_target(&view->multisampled, view->samples, view) &&
            resize_target(&view->resolved, 0, view)) ||
           nd_fail(error, ND_ERROR_PLATFORM, "OpenGL cannot make a picture of %d by %d", width,
                   height);
}

// Multisampling is turned off for a window on a software renderer, where it is too slow to play.
static int choose_samples(const nd_view *view) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return view->window && name && strstr(name, "llvmpipe") ? 0 : MSAA_SAMPLES;
}

static char *copy_string(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = nd_allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

nd_view *nd_view_open(const nd_view_def *def, nd_error *error) {
    nd_view *view = nd_allocate(sizeof *view);
    if (!view) {
        nd_out_of_memory(error);
        return NULL;
    }
    if (def->title) {
        view->window = nd_window_open(def, error);
    } else {
        view->offscreen = nd_offscreen_open(error);
    }
    if (view->window || view->offscreen) {
        view->samples = choose_samples(view);
        view->ui_scale = def->ui_scale > 0 ? def->ui_scale : 1;
        view->shader_folder = copy_string(def->shader_folder);
        if ((view->shader_folder || nd_out_of_memory(error)) &&
            nd_renderer_init(&view->renderer, error) && nd_view_reload_shaders(view, error) &&
            resize(view, def->width, def->height, error)) {
            return view;
        }
    }
    nd_view_close(view);
    return NULL;
}

void nd_view_close(nd_view *view) {
    if (view) {
        nd_renderer_free(&view->renderer);
        nd_window_close(view->window);
        nd_offscreen_close(view->offscreen);
        nd_deallocate(view->shader_folder);
        nd_deallocate(view);
    }
}

bool nd_view_reload_shaders(nd_view *view, nd_error *error) {
    return nd_renderer_load_shaders(&view->renderer, view->shader_folder, error);
}

// Returns the size to draw at, which is 0 while the window is minimised.
static nd_viewport current_viewport(const nd_view *view) {
    nd_viewport viewport = {view->width, view->height, view->ui_scale};
    if (view->window) {
        nd_window_size(view->window, &viewport.width, &viewport.height);
        viewport.scale = nd_window_scale(view->window);
    }
    return viewport;
}

nd_view_info nd_view_describe(const nd_view *view) {
    nd_viewport viewport = current_viewport(view);
    return (nd_view_info){(float)viewport.width / viewport.scale,
                          (float)viewport.height / viewport.scale,
                          view->window ? nd_window_refresh_rate(view->window) : 0,
                          view->renderer.draw_calls,
                          view->renderer.prepare_seconds,
                          nd_overlay_renderer_alert_height(view->renderer.overlay_renderer),
                          nd_model_cache_warning(&view->renderer.models.cache),
                          (int)view->renderer.models.cache.textures.count};
}

bool nd_view_poll(nd_view *view, nd_control_handler *handler, void *context) {
    return !view->window || nd_window_poll(view->window, handler, context);
}

void nd_view_set_gamepad_handler(nd_view *view, nd_gamepad_handler *handler) {
    if (view->window) {
        nd_window_set_gamepad_handler(view->window, handler);
    }
}

void nd_view_add_gamepad_mappings(nd_view *view, const char *text) {
    if (view->window) {
        nd_gamepads_add_mappings(text);
    }
}

void nd_view_want_mouse(nd_view *view, bool wanted) {
    if (view->window) {
        nd_window_want_mouse(view->window, wanted);
    }
}

void nd_view_bind_escape(nd_view *view, bool bound) {
    if (view->window) {
        nd_window_bind_escape(view->window, bound);
    }
}

void nd_view_toggle_full_screen(nd_view *view) {
    if (view->window) {
        nd_window_toggle_full_screen(view->window);
    }
}

void nd_view_set_title(nd_view *view, const char *title) {
    if (view->window) {
        nd_window_set_title(view->window, title);
    }
}

static void blit(const nd_view *view, GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, view->width, view->height, 0, 0, view->width, view->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static bool check_viewport(const nd_frame_viewport *viewport, nd_error *error) {
    return nd_check_range("a viewport's x", viewport->x, 0, 1, error) &&
           nd_check_range("a viewport's y", viewport->y, 0, 1, error) &&
           nd_check_range("a viewport's width", viewport->width, 0, 1, error) &&
           nd_check_range("a viewport's height", viewport->height, 0, 1, error) &&
           nd_check_range("fov_deg", viewport->fov_deg, 1, 179, error);
}

static bool check_instance(const nd_model_instance *instance, nd_error *error) {
    if (!instance->model) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a model instance has no model");
    }
    uint32_t nodes = instance->model->node_count;
    return nd_check_range("first_node", instance->first_node, 0, nodes, error) &&
           nd_check_range("node_count", instance->node_count, 0, nodes - instance->first_node,
                          error) &&
           nd_check_range("tint's alpha", instance->tint.alpha, 0, 1, error);
}

static bool check_frame(const nd_frame *frame, nd_error *error) {
    bool ok =
        nd_check_range("blend", frame->blend, 0, 1, error) &&
        nd_check_range("viewport_count", frame->viewport_count, 0, ND_MAX_VIEWPORTS, error) &&
        (frame->viewport_count > 0 || nd_check_range("fov_deg", frame->fov_deg, 1, 179, error));
    for (uint32_t i = 0; ok && i < frame->viewport_count; i++) {
        ok = check_viewport(&frame->viewports[i], error);
    }
    for (uint32_t i = 0; ok && i < frame->model_count; i++) {
        ok = check_instance(&frame->models[i], error);
    }
    return ok;
}

bool nd_view_draw(nd_view *view, const nd_frame *frame, nd_error *error) {
    nd_viewport viewport = current_viewport(view);
    int width = viewport.width, height = viewport.height;
    if (width == 0 || height == 0) {
        return true;
    }
    if (!check_frame(frame, error) ||
        ((width != view->width || height != view->height) && !resize(view, width, height, error))) {
        return false;
    }
    if (!nd_render(&view->renderer, frame,
                   (view->samples > 0 ? view->multisampled : view->resolved).framebuffer, viewport,
                   error)) {
        return false;
    }
    if (view->samples > 0) {
        blit(view, view->multisampled.framebuffer, view->resolved.framebuffer);
    }
    if (view->window) {
        blit(view, view->resolved.framebuffer, 0);
        nd_window_swap(view->window);
    }
    return true;
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool nd_view_save(nd_view *view, const char *path, nd_error *error) {
    int stride = 3 * view->width;
    unsigned char *pixels = nd_allocate((size_t)stride * (size_t)view->height);
    if (!pixels) {
        return nd_out_of_memory(error);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, view->resolved.framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, view->width, view->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);

    // OpenGL's rows run from the bottom up, so they are written from the last, with a negative
    // stride.
    FILE *file = fopen(path, "wb");
    const unsigned char *top = pixels + (size_t)stride * (size_t)(view->height - 1);
    bool written =
        file &&
        stbi_write_png_to_func(write_bytes, file, view->width, view->height, 3, top, -stride) &&
        !ferror(file);
    written = file && fclose(file) == 0 && written;
    if (!written) {
        nd_set_error(error, ND_ERROR_PLATFORM, "cannot write %s: %s", path, strerror(errno));
    }
    nd_deallocate(pixels);
    return written;
}
