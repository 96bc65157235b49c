// The meshes that bodies are drawn with, and each frame's instances of them.
//
// Boxes share one mesh, cylinders another, and spheres and capsules a third. A hull or a surface
// has its own for as long as some body wears it.
#ifndef ND_MODELS_H
#define ND_MODELS_H

#include "array.h"
#include "nadir/body.h"
#include "nadir/view.h"

#include <glad/gl.h>

// As body.vert reads it.
typedef struct nd_instance {
    nd_vec3 position; // Relative to the camera, which keeps far places precise.
    nd_quat rotation;
    nd_vec3 scale;
    float stretch; // How far each half of a ball is moved along Y, to make a capsule.
    nd_color color;
} nd_instance;

typedef struct nd_model {
    uint64_t key;
    GLuint vertex_array, buffers[2]; // Vertices, then instances.
    GLsizei vertex_count;
    bool worn; // By something in this frame, seen or not.
    ND_ARRAY(nd_instance) instances;
} nd_model;

typedef ND_ARRAY(nd_model) nd_models; // Sorted by key.

void nd_models_clear(nd_models *models);
// These fail only for lack of memory. A shape sets its instance's scale. One that is not `seen` is
// not drawn, but keeps its mesh.
bool nd_models_add_shape(nd_models *models, const nd_shape *drawn, nd_instance instance, bool seen);
bool nd_models_add_ball(nd_models *models, nd_instance instance);
void nd_models_upload(nd_models *models);
// One draw call for each model, with the program that is in use. Returns how many.
int nd_models_draw(const nd_models *models);
void nd_models_free(nd_models *models);

#endif
