// Draws a frame into the bound framebuffer: sun shadows, lit bodies, the sky, flames, the overlay.
#ifndef ND_RENDERER_H
#define ND_RENDERER_H

#include "models.h"
#include "painter.h"

enum {
    ND_BODY_PROGRAM,
    ND_SHADOW_PROGRAM,
    ND_SKY_PROGRAM,
    ND_FLAME_PROGRAM,
    ND_OVERLAY_PROGRAM,
    ND_PROGRAM_COUNT
};

// Its OpenGL objects go with the context.
typedef struct nd_renderer {
    GLuint programs[ND_PROGRAM_COUNT];
    GLuint shadow_map, shadow_target, no_vertices;
    nd_models bodies, flames;
    nd_painter *painter;
    int draw_calls; // These two are of the last frame.
    double own_seconds;
} nd_renderer;

// `renderer` starts zeroed, and must be freed whether or not this succeeds.
bool nd_renderer_init(nd_renderer *renderer, nd_error *error);
// All of them, or none.
bool nd_renderer_load_shaders(nd_renderer *renderer, const char *folder, nd_error *error);
void nd_renderer_free(nd_renderer *renderer);

// Fails only for lack of memory.
bool nd_render(nd_renderer *renderer, const nd_frame *frame, GLuint target, nd_canvas canvas);

#endif
