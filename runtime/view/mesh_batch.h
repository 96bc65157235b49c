// Instanced drawing. A batch is one mesh on the GPU, with the instances of it in the current frame.
//
// All boxes share one mesh, and so do all cylinders. Spheres and capsules share a coarse mesh, or a
// fine one if they are large. Any other shape has its own mesh for as long as some body uses it.
#ifndef ND_MESH_BATCH_H
#define ND_MESH_BATCH_H

#include "array.h"
#include "nadir/body.h"
#include "nadir/view.h"

#include <glad/gl.h>

// One copy of a mesh. The layout matches the per-instance attributes in body.vert.
typedef struct nd_instance {
    nd_vec3 position; // Relative to the camera, so that floats stay precise far from the origin.
    nd_quat rotation;
    nd_vec3 scale;
    float capsule_half_length; // How far each half of a sphere moves along Y, to make a capsule.
    nd_rgba color;
} nd_instance;

typedef struct nd_translucent_instance {
    nd_instance instance;
    float distance; // From the camera to the centre of the shape's bounds, in metres.
} nd_translucent_instance;

typedef struct nd_mesh_batch {
    uint64_t key; // Identifies the mesh: a shape's digest, or a constant for a shared mesh.
    GLuint vertex_array;
    GLuint buffers[2]; // The vertex buffer, then the instance buffer.
    GLsizei vertex_count;
    bool in_use; // Whether anything in this frame has this mesh, even if it was culled.
    // The opaque instances. Uploading appends the translucent ones that cast shadows.
    ND_ARRAY(nd_instance) instances;
    uint32_t opaque_count;
    ND_ARRAY(nd_translucent_instance) translucent;
} nd_mesh_batch;

typedef ND_ARRAY(nd_mesh_batch) nd_mesh_batches; // Sorted by key.

// Starts a frame: removes every instance, and keeps the meshes.
void nd_batches_clear(nd_mesh_batches *batches);

// Adds an instance of a shape that is not a compound, and sets the instance's scale to fit the
// shape. An instance that is not `visible` is not drawn, but keeps its mesh on the GPU. Returns
// false if there is no memory.
bool nd_batches_add_shape(nd_mesh_batches *batches, const nd_shape *shape, nd_instance instance,
                          bool visible);

// Each of these adds an instance of a shape that reaches from -1 to 1 on each axis. The cylinder's
// axis is Y. They return false if there is no memory.
bool nd_batches_add_sphere(nd_mesh_batches *batches, nd_instance instance);
bool nd_batches_add_cylinder(nd_mesh_batches *batches, nd_instance instance);

// Sends the frame's instances to the GPU, and deletes the meshes that are not in use. Returns
// false if there is no memory.
bool nd_batches_upload(nd_mesh_batches *batches);

// Each draws with the current shader program, and returns the number of draw calls.
int nd_batches_draw_shadows(const nd_mesh_batches *batches);
int nd_batches_draw_opaque(const nd_mesh_batches *batches);

// Draws other instances of a batch's mesh. They replace the uploaded ones on the GPU.
void nd_batch_draw_instances(const nd_mesh_batch *batch, const nd_instance *instances,
                             uint32_t count);

void nd_batches_free(nd_mesh_batches *batches);

#endif
