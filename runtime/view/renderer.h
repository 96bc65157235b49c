// Draws one frame, in passes: the sun's shadow map, lit bodies, the sky, flames, water and the
// overlay.
#ifndef ND_RENDERER_H
#define ND_RENDERER_H

#include "mesh_batch.h"
#include "overlay_renderer.h"
#include "water_renderer.h"

// The shader programs.
enum {
    ND_BODY_PROGRAM,
    ND_SHADOW_PROGRAM,
    ND_SKY_PROGRAM,
    ND_FLAME_PROGRAM,
    ND_WATER_PROGRAM,
    ND_UNDERWATER_PROGRAM,
    ND_OVERLAY_PROGRAM,
    ND_PROGRAM_COUNT
};

// The renderer's textures, framebuffer and programs are freed with the OpenGL context, not by
// nd_renderer_free().
typedef struct nd_renderer {
    GLuint programs[ND_PROGRAM_COUNT];
    GLuint shadow_map, shadow_framebuffer;
    GLuint empty_vertex_array; // For the sky, whose shader makes its own vertices.
    nd_mesh_batches bodies, flames;
    nd_water_renderer water;
    nd_overlay_renderer *overlay_renderer;
    int draw_calls;         // The number of draw calls in the last frame.
    double prepare_seconds; // The time spent on the last frame before its first draw call.
} nd_renderer;

// `renderer` must start zeroed, and must be freed whether or not this succeeds.
bool nd_renderer_init(nd_renderer *renderer, nd_error *error);
// Builds every shader program from `folder`. If any of them fails, all the old ones stay in use.
bool nd_renderer_load_shaders(nd_renderer *renderer, const char *folder, nd_error *error);
void nd_renderer_free(nd_renderer *renderer);

// Draws a frame into the framebuffer `target`. Fails only if there is no memory.
bool nd_render(nd_renderer *renderer, const nd_frame *frame, GLuint target, nd_viewport viewport);

#endif
