// Turns a frame's model instances into sorted lists of the primitives to draw, and a table of their
// poses for the vertex shader.
#ifndef ND_MODEL_DRAWS_H
#define ND_MODEL_DRAWS_H

#include "camera_matrices.h"
#include "model_cache.h"

// A blended material's pixels of at least this alpha are drawn with the opaque things, and write
// depth. A solid model that was exported as blended then still hides its own far side.
#define ND_SOLID_ALPHA 0.99f

typedef struct nd_texel {
    _Alignas(16) float values[4];
} nd_texel;

// What model.vert needs for one primitive of one instance. In the table, a joint is three rows of
// a matrix, and a morph is one texel that holds a target and its weight.
typedef struct nd_pose_record {
    nd_texel rows[3]; // From the mesh, after any skinning, to the camera's position.
    nd_texel tint;    // In sRGB, with alpha.
    nd_texel links;   // The first joint's texel or -1, the first morph's texel, the morph count.
} nd_pose_record;

#define ND_RECORD_TEXELS ((uint32_t)(sizeof(nd_pose_record) / sizeof(nd_texel)))

// One primitive of one instance.
typedef struct nd_model_draw {
    const nd_model_primitive *primitive;
    const nd_model_material *material;
    const nd_cached_primitive *cached;
    const GLuint *textures; // For each of the model's images.
    bool mirrored;          // Whether its front faces run clockwise.
    nd_pose_record record;
} nd_model_draw;

typedef struct nd_draw_entry {
    uint64_t key;  // Entries with one key differ only in their records, and share a draw call.
    uint32_t draw; // An index into `draws`.
} nd_draw_entry;

// The entries of one render pass. Their records lie in the table in the same order.
typedef struct nd_draw_list {
    ND_ARRAY(nd_draw_entry) entries;
    uint32_t first_record; // The texel at which the first entry's record starts.
} nd_draw_list;

// A range of the translucent list that is sorted as one thing.
typedef struct nd_translucent_group {
    uint32_t first, count;
    float distance;   // From the camera, in metres.
    bool one_surface; // Whether only its nearest surface is drawn.
} nd_translucent_group;

// It must start zeroed.
typedef struct nd_model_draws {
    ND_ARRAY(nd_model_draw) draws;
    nd_draw_list shadow, opaque, translucent;
    ND_ARRAY(nd_translucent_group) groups;
    ND_ARRAY(nd_texel) table; // Its capacity reaches to the end of a row of ND_TABLE_WIDTH.
} nd_model_draws;

// Refills `out` with what the camera or the sun can see, and uploads any meshes and textures that
// this needs. Fails only if there is no memory.
bool nd_collect_models(nd_model_draws *out, nd_model_cache *cache, const nd_frame *frame,
                       const nd_camera_matrices *camera);
void nd_model_draws_free(nd_model_draws *draws);

#endif
