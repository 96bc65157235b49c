// The meshes and textures of models on the GPU. Each is uploaded when it is first drawn, and is
// deleted once no frame has listed its model for a while.
#ifndef ND_MODEL_CACHE_H
#define ND_MODEL_CACHE_H

#include "array.h"
#include "nadir/model.h"

#include <cglm/types.h>
#include <glad/gl.h>

// The width of a texture that a shader reads as one long list. WebGL 2 guarantees no more.
#define ND_TABLE_WIDTH 2048

typedef struct nd_cached_primitive {
    // The bounding sphere, before morphs and skinning. `radius` is set, and is above 0, once the
    // primitive has been measured.
    vec3 center;
    float radius;
    float *morph_reach; // For each morph target, the farthest that it moves a vertex.

    GLuint vertex_array; // 0 until the primitive is uploaded.
    GLuint buffers[2];   // The vertices, then the indices.
    GLuint morph_table;  // As model.vert describes, or 0 if there are no targets.
} nd_cached_primitive;

typedef struct nd_cached_model {
    uint64_t id;
    uint32_t idle_frames; // The frames that have ended since one listed the model.
    uint32_t primitive_count, image_count;
    nd_cached_primitive *primitives;
    GLuint *textures; // For each image. 0 until it is uploaded.
} nd_cached_model;

// A texture, which all the images that have the same bytes share.
typedef struct nd_cached_texture {
    uint64_t digest;
    GLuint texture;
    uint32_t users;
    nd_error failure; // If it has a code, the image could not be used, and the texture is magenta.
} nd_cached_texture;

// It must start zeroed.
typedef struct nd_model_cache {
    ND_ARRAY(nd_cached_model) models; // Sorted by id.
    ND_ARRAY(nd_cached_texture) textures;
} nd_model_cache;

// Finds or adds a model's entry, and marks it as in use. The entry moves at the next call, but its
// arrays do not. Returns NULL if there is no memory.
nd_cached_model *nd_cache_model(nd_model_cache *cache, const nd_model *model);

// Each does its work only once for a primitive or an image, and fails only if there is no memory.
bool nd_measure_primitive(nd_cached_primitive *cached, const nd_model_primitive *primitive,
                          uint32_t target_count);
bool nd_upload_primitive(nd_cached_primitive *cached, const nd_model_primitive *primitive,
                         uint32_t target_count);
bool nd_upload_image(nd_model_cache *cache, GLuint *texture, const nd_model_image *image);

// Returns why one of the images in use could not be shown, or NULL if all could.
const char *nd_model_cache_warning(const nd_model_cache *cache);

// Deletes what has been idle for long enough.
void nd_model_cache_end_frame(nd_model_cache *cache);
void nd_model_cache_free(nd_model_cache *cache);

#endif
