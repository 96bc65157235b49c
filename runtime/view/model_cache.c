// Uploads the primitives and images of models, and deletes them when they are no longer drawn.
#include "model_cache.h"

#include "errors.h"
#include "hash.h"
#include "shader_program.h"

#include <cglm/cglm.h>

// An unlisted model is kept for this many frames, so that one that blinks is not decoded again.
#define MAX_IDLE_FRAMES 120

nd_cached_model *nd_cache_model(nd_model_cache *cache, const nd_model *model) {
    uint32_t low = 0, high = cache->models.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        nd_cached_model *found = &cache->models.items[middle];
        if (found->id == model->id) {
            found->idle_frames = 0;
            return found;
        }
        if (found->id < model->id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    nd_cached_model added = {
        model->id, .primitive_count = model->primitive_count, .image_count = model->image_count,
        .primitives = nd_allocate((model->primitive_count + 1) * sizeof *added.primitives),
        .textures = nd_allocate((model->image_count + 1) * sizeof *added.textures)};
    if (!added.primitives || !added.textures || !nd_reserve_more(&cache->models, 1)) {
        nd_deallocate(added.primitives);
        nd_deallocate(added.textures);
        return NULL;
    }
    nd_cached_model *slot = cache->models.items + low;
    memmove(slot + 1, slot, (cache->models.count++ - low) * sizeof added);
    *slot = added;
    return slot;
}

// Returns the greatest distance from `from` to any of `count` points. `points` may be NULL.
static float farthest_distance(const nd_vec3 *points, uint32_t count, vec3 from) {
    float squared = 0;
    for (uint32_t i = 0; points && i < count; i++) {
        squared = glm_max(squared,
                          glm_vec3_distance2((vec3){points[i].x, points[i].y, points[i].z}, from));
    }
    return sqrtf(squared);
}

bool nd_measure_primitive(nd_cached_primitive *cached, const nd_model_primitive *primitive,
                          uint32_t target_count) {
    if (cached->radius > 0) {
        return true;
    }
    if (target_count > 0) {
        cached->morph_reach = nd_allocate(target_count * sizeof *cached->morph_reach);
        if (!cached->morph_reach) {
            return false;
        }
    }
    for (uint32_t i = 0; i < target_count; i++) {
        cached->morph_reach[i] = farthest_distance(primitive->targets[i].positions,
                                                   primitive->vertex_count, GLM_VEC3_ZERO);
    }
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        nd_vec3 at = primitive->positions[i];
        glm_vec3_minv(box[0], (vec3){at.x, at.y, at.z}, box[0]);
        glm_vec3_maxv(box[1], (vec3){at.x, at.y, at.z}, box[1]);
    }
    glm_aabb_center(box, cached->center);
    cached->radius = glm_max(
        farthest_distance(primitive->positions, primitive->vertex_count, cached->center), FLT_MIN);
    return true;
}

static bool upload_morph_table(nd_cached_primitive *cached, const nd_model_primitive *primitive,
                               uint32_t target_count) {
    size_t count = primitive->vertex_count,
           rows = (2 * count * target_count + ND_TABLE_WIDTH - 1) / ND_TABLE_WIDTH;
    nd_vec3 *texels = nd_allocate(rows * ND_TABLE_WIDTH * sizeof *texels);
    if (!texels) {
        return false;
    }
    for (size_t t = 0; t < target_count; t++) {
        const nd_morph_target *target = &primitive->targets[t];
        for (size_t i = 0; i < count; i++) {
            nd_vec3 *pair = &texels[2 * (t * count + i)];
            pair[0] = target->positions ? target->positions[i] : pair[0];
            pair[1] = target->normals ? target->normals[i] : pair[1];
        }
    }
    cached->morph_table = nd_create_plain_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, ND_TABLE_WIDTH, (GLsizei)rows, 0, GL_RGB, GL_FLOAT,
                 texels);
    nd_deallocate(texels);
    return true;
}

// Copies the primitive's vertex arrays into the bound buffer, one after another.
static void upload_vertices(const nd_model_primitive *primitive) {
    // In the order of their locations in model.vert.
    const struct {
        const void *values;
        GLint width;
        GLenum type;
        size_t vertex_size;
    } arrays[] = {
        {primitive->positions, 3, GL_FLOAT, sizeof(nd_vec3)},
        {primitive->normals, 3, GL_FLOAT, sizeof(nd_vec3)},
        {primitive->uvs, 2, GL_FLOAT, sizeof(float[2])},
        {primitive->colors, 4, GL_FLOAT, sizeof(float[4])},
        {primitive->joints, 4, GL_UNSIGNED_SHORT, sizeof(uint16_t[4])},
        {primitive->weights, 4, GL_FLOAT, sizeof(float[4])},
    };
    const GLuint array_count = sizeof arrays / sizeof *arrays;
    size_t total = 0, offset = 0;
    for (GLuint i = 0; i < array_count; i++) {
        total += arrays[i].values ? arrays[i].vertex_size * primitive->vertex_count : 0;
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)total, NULL, GL_STATIC_DRAW);
    for (GLuint i = 0; i < array_count; i++) {
        if (arrays[i].values) {
            size_t size = arrays[i].vertex_size * primitive->vertex_count;
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, arrays[i].values);
            glEnableVertexAttribArray(i);
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
            glVertexAttribPointer(i, arrays[i].width, arrays[i].type, GL_FALSE, 0, (void *)offset);
            offset += size;
        }
    }
}

bool nd_upload_primitive(nd_cached_primitive *cached, const nd_model_primitive *primitive,
                         uint32_t target_count) {
    if (cached->vertex_array) {
        return true;
    }
    if (target_count > 0 && !upload_morph_table(cached, primitive, target_count)) {
        return false;
    }
    glGenVertexArrays(1, &cached->vertex_array);
    glGenBuffers(2, cached->buffers);
    glBindVertexArray(cached->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, cached->buffers[0]);
    upload_vertices(primitive);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, cached->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER,
                 (GLsizeiptr)(primitive->triangle_count * sizeof(uint32_t[3])), primitive->indices,
                 GL_STATIC_DRAW);
    return true;
}

static uint64_t digest_bytes(const char *bytes, size_t size) {
    uint64_t digest = nd_hash_word(ND_HASH_SEED, size);
    for (size_t at = 0; at < size; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        digest = nd_hash_word(digest, word);
    }
    return digest;
}

// Returns the image's pixels, or NULL if it is damaged or the GPU cannot hold it.
static uint8_t *decode_for_gpu(const nd_model_image *image, nd_error *error) {
    GLint max_side;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    if (image->width > (uint32_t)max_side || image->height > (uint32_t)max_side) {
        nd_set_error(error, ND_ERROR_LIMIT,
                     "%s is %u by %u pixels, and this graphics driver allows at most %d a side",
                     image->name, image->width, image->height, max_side);
        return NULL;
    }
    return nd_model_decode_image(image, error);
}

bool nd_upload_image(nd_model_cache *cache, GLuint *texture, const nd_model_image *image) {
    static const uint8_t magenta[] = {255, 0, 255, 255};
    if (*texture) {
        return true;
    }
    nd_cached_texture added = {digest_bytes(image->file.start, image->file.size), .users = 1};
    for (uint32_t i = 0; i < cache->textures.count; i++) {
        nd_cached_texture *shared = &cache->textures.items[i];
        if (shared->digest == added.digest) {
            shared->users++;
            *texture = shared->texture;
            return true;
        }
    }
    if (!nd_reserve_more(&cache->textures, 1)) {
        return false;
    }
    uint8_t *pixels = decode_for_gpu(image, &added.failure);
    *texture = added.texture = nd_create_plain_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, pixels ? (GLsizei)image->width : 1,
                 pixels ? (GLsizei)image->height : 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels ? pixels : magenta);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(pixels);
    nd_push(&cache->textures, added);
    return true;
}

const char *nd_model_cache_warning(const nd_model_cache *cache) {
    for (uint32_t i = 0; i < cache->textures.count; i++) {
        if (cache->textures.items[i].failure.code != ND_ERROR_NONE) {
            return cache->textures.items[i].failure.message;
        }
    }
    return NULL;
}

// Does nothing if `texture` is 0.
static void release_texture(nd_model_cache *cache, GLuint texture) {
    for (uint32_t i = 0; i < cache->textures.count; i++) {
        nd_cached_texture *shared = &cache->textures.items[i];
        if (shared->texture == texture && --shared->users == 0) {
            glDeleteTextures(1, &texture);
            *shared = cache->textures.items[--cache->textures.count];
            return;
        }
    }
}

static void delete_model(nd_model_cache *cache, const nd_cached_model *model) {
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        nd_cached_primitive *primitive = &model->primitives[i];
        glDeleteVertexArrays(1, &primitive->vertex_array);
        glDeleteBuffers(2, primitive->buffers);
        glDeleteTextures(1, &primitive->morph_table);
        nd_deallocate(primitive->morph_reach);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        release_texture(cache, model->textures[i]);
    }
    nd_deallocate(model->primitives);
    nd_deallocate(model->textures);
}

void nd_model_cache_end_frame(nd_model_cache *cache) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < cache->models.count; i++) {
        nd_cached_model *model = &cache->models.items[i];
        if (model->idle_frames++ < MAX_IDLE_FRAMES) {
            cache->models.items[kept++] = *model;
        } else {
            delete_model(cache, model);
        }
    }
    cache->models.count = kept;
}

void nd_model_cache_free(nd_model_cache *cache) {
    for (uint32_t i = 0; i < cache->models.count; i++) {
        delete_model(cache, &cache->models.items[i]);
    }
    nd_free(&cache->models);
    nd_free(&cache->textures);
}
