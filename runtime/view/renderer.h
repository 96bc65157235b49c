// Draws one frame, in passes: the sun's shadow map, opaque shapes and models, the sky, water, all
// that is translucent, and the overlay. A split screen repeats them for each viewport.
#ifndef ND_RENDERER_H
#define ND_RENDERER_H

#include "mesh_batch.h"
#include "model_renderer.h"
#include "overlay_renderer.h"
#include "translucency.h"
#include "water_renderer.h"

// The shader programs.
enum {
    ND_BODY_PROGRAM,
    ND_SHADOW_PROGRAM,
    ND_MODEL_PROGRAM,
    ND_MODEL_SHADOW_PROGRAM,
    ND_SKY_PROGRAM,
    ND_FLAME_PROGRAM,
    ND_WATER_PROGRAM,
    ND_UNDERWATER_PROGRAM,
    ND_RESTORE_DEPTH_PROGRAM,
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
    nd_indices modelled_bodies; // Scratch memory for nd_collect_bodies().
    nd_model_renderer models;
    nd_translucent_items translucent;
    ND_ARRAY(nd_instance) translucent_run; // The instances of one draw call.
    ND_ARRAY(nd_item) tags;                // Those that every viewport of a split screen shows.
    nd_water_renderer water;
    nd_overlay_renderer *overlay_renderer;
    int draw_calls;         // The number of draw calls in the last frame.
    double prepare_seconds; // The time spent preparing the last frame, outside its render passes.
} nd_renderer;

// `renderer` must start zeroed, and must be freed whether or not this succeeds.
bool nd_renderer_init(nd_renderer *renderer, nd_error *error);
// Builds every shader program from `folder`. If any of them fails, all the old ones stay in use.
bool nd_renderer_load_shaders(nd_renderer *renderer, const char *folder, nd_error *error);
void nd_renderer_free(nd_renderer *renderer);

// Draws a frame into the framebuffer `target`.
bool nd_render(nd_renderer *renderer, const nd_frame *frame, GLuint target, nd_viewport viewport,
               nd_error *error);

#endif
