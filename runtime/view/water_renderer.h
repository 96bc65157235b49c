// Draws a world's waters over the opaque scene, which they tint by how much water the eye looks
// through.
#ifndef ND_WATER_RENDERER_H
#define ND_WATER_RENDERER_H

#include "water_mesh.h"

#include <cglm/types.h>
#include <glad/gl.h>

// The simulation's waves, and then ripples that are only drawn. It is WAVE_COUNT in common.glsl.
#define ND_DRAWN_WAVES (ND_WAVE_TRAINS + 4)

// The vertices and the uniforms of one water.
typedef struct nd_drawn_water {
    uint32_t first_vertex, vertex_count;
    nd_rgba color;
    float size;                 // No line through the water is longer than this.
    vec4 waves[ND_DRAWN_WAVES]; // The wavenumber, and then the phase at the camera.
    float amplitudes[ND_DRAWN_WAVES];
} nd_drawn_water;

// A copy of the depth buffer that shaders can read.
typedef struct nd_depth_copy {
    GLuint texture, framebuffer;
} nd_depth_copy;

// It must start zeroed. Its OpenGL objects are made when first needed, and go with the context.
typedef struct nd_water_renderer {
    GLuint vertex_array, vertex_buffer;
    nd_depth_copy scene_depth; // Of the opaque scene.
    nd_depth_copy water_depth; // Of that and the water, for the translucent things drawn later.
    int width, height;         // The size of those copies.
    nd_water_vertices vertices;
    ND_ARRAY(nd_drawn_water) waters;
    // The water at the camera. If there is any, it is the only one in `waters`, and has no
    // vertices.
    nd_water_sample at_camera;
} nd_water_renderer;

// Collects the waters in the camera's frustum. Fails only if there is no memory.
bool nd_water_renderer_prepare(nd_water_renderer *renderer, const nd_frame *frame, mat4 to_clip);

// Draws into the framebuffer `target`, whose whole size is given. `program` must be current: the
// underwater one if the camera is in water, and otherwise that of the surface. A surface writes its
// depth, and the depth from before is left bound to texture unit 0. Returns the number of draw
// calls.
int nd_water_renderer_draw(nd_water_renderer *renderer, GLuint program, GLuint target, int width,
                           int height);

void nd_water_renderer_free(nd_water_renderer *renderer);

#endif
