// Draws a frame's models. The copies of one primitive share a draw call, whatever their poses.
#ifndef ND_MODEL_RENDERER_H
#define ND_MODEL_RENDERER_H

#include "model_draws.h"

// A program that is built on model.vert, with the locations of the uniforms that change from one
// draw call to the next.
typedef struct nd_model_program {
    GLint first_record, vertex_count, has_colors;
    GLint base_color, emission, alpha_cutoff, blended, unlit;
} nd_model_program;

// It must start zeroed. Its own OpenGL objects are made when first needed, and go with the context.
typedef struct nd_model_renderer {
    nd_model_cache cache;
    nd_model_draws draws;
    nd_model_program lit_program, shadow_program;
    GLuint pose_table, white_texture;
    GLuint samplers[3][3][2][2]; // By a texture's `wrap_u`, `wrap_v`, `nearest` and `mipmaps`.
} nd_model_renderer;

nd_model_program nd_locate_model_uniforms(GLuint program);

// Collects the models for one camera, and uploads their poses.
bool nd_model_renderer_prepare(nd_model_renderer *renderer, const nd_frame *frame,
                               const nd_camera_matrices *camera, nd_error *error);

// Each of these needs its program to be current, and returns the number of draw calls. The last two
// expect back faces to be culled, and leave them so. The last expects blending and no depth writes.
int nd_draw_model_shadows(nd_model_renderer *renderer);
int nd_draw_opaque_models(nd_model_renderer *renderer);
int nd_draw_translucent_group(nd_model_renderer *renderer, const nd_translucent_group *group);

void nd_model_renderer_free(nd_model_renderer *renderer);

#endif
