// Draws a frame into the bound framebuffer: sun shadows, lit bodies, the sky, flames, the overlay.
#ifndef ND_RENDERER_H
#define ND_RENDERER_H

#include "models.h"
#include "painter.h"

// Its OpenGL objects go with the context.
typedef struct nd_renderer {
    GLuint body_program, shadow_program, sky_program, flame_program;
    GLuint shadow_map, shadow_target, no_vertices;
    nd_models bodies, flames;
    nd_painter *painter;
} nd_renderer;

// `renderer` starts zeroed, and must be freed whether or not this succeeds.
bool nd_renderer_init(nd_renderer *renderer, const char *shader_folder, nd_error *error);
void nd_renderer_free(nd_renderer *renderer);

// Fails only for lack of memory.
bool nd_render(nd_renderer *renderer, const nd_frame *frame, GLuint target, int width, int height);

#endif
