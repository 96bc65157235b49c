// The state of one import: the model so far, its memory, and how a bad file is refused.
//
// A function that takes a builder does not return on failure. It jumps back to the start of the
// import, which frees everything, because all memory belongs to the builder or to its model.
#ifndef ND_MODEL_BUILDER_H
#define ND_MODEL_BUILDER_H

#include "array.h"
#include "nadir/model.h"
#include "text.h"

#include <setjmp.h>

typedef ND_ARRAY(void *) nd_blocks;

// The memory that an nd_model points into.
typedef struct nd_model_arrays {
    ND_ARRAY(nd_model_node) nodes;
    ND_ARRAY(nd_model_mesh) meshes;
    ND_ARRAY(nd_model_primitive) primitives;
    ND_ARRAY(nd_model_material) materials;
    ND_ARRAY(nd_model_image) images;
    ND_ARRAY(nd_model_skin) skins;
    ND_ARRAY(nd_model_clip) clips;
    ND_ARRAY(float) weights;
    ND_ARRAY(const char *) files;
    nd_blocks blocks; // Everything that nd_keep returned.
} nd_model_arrays;

// What an MTL file says of a material, beyond what assimp reports.
typedef struct nd_mtl_material {
    const char *name;
    const char *folder; // The MTL file's, relative to the OBJ file's. Textures are relative to it.
    bool has_color;     // Whether it has a "Kd" line.
    float uv_scale[2], uv_offset[2]; // The "-s" and "-o" options of its texture.
} nd_mtl_material;

// An OBJ or STL file as assimp is to read it. See text_filter.h.
typedef struct nd_filtered_text {
    nd_text_buffer main, mtl;
    ND_ARRAY(const char *) object_names; // In `main`, an object's name is its index here.
    ND_ARRAY(nd_mtl_material) materials;
    uint64_t triangle_count; // How many the file has, to compare with assimp's result.
    bool has_colors;         // Whether any vertex has a colour.
} nd_filtered_text;

typedef struct nd_model_builder {
    const char *path;
    nd_file_bytes file;
    nd_file_reader *read;
    void *context;      // Passed to `read`.
    bool geometry_only; // Whether to leave out what only drawing needs. See nd_asset.

    nd_model_arrays *arrays;
    uint32_t default_material; // ND_MODEL_NONE until a primitive needs it.
    uint64_t byte_count, vertex_count, pixel_count, key_count; // Totals, for the limits.

    // These are freed when the import ends.
    nd_blocks scratch;
    nd_filtered_text text;
    struct cJSON *json;
    const struct aiScene *scene;

    nd_error *error;
    jmp_buf on_failure;
} nd_model_builder;

// Ends the import with an error. nd_reject is for a bad file.
_Noreturn __attribute__((format(printf, 3, 4))) void
nd_abort_import(nd_model_builder *builder, nd_error_code code, const char *format, ...);
#define nd_reject(builder, ...) nd_abort_import(builder, ND_ERROR_ARGUMENT, __VA_ARGS__)

// Ends the import for lack of memory, unless `allocated`.
void nd_check_allocated(nd_model_builder *builder, bool allocated);

// Ends the import with "it has more than `limit` `what`" if `count` is past the limit.
void nd_check_limit(nd_model_builder *builder, uint64_t count, uint64_t limit, const char *what);

// Counts vertices toward ND_MAX_MODEL_VERTICES. Call it before allocating them.
void nd_count_vertices(nd_model_builder *builder, uint64_t count);

// These return `count` zeroed items. Those of nd_keep last as long as the model, and those of
// nd_scratch as long as the import.
void *nd_keep(nd_model_builder *builder, uint64_t count, size_t item_size);
void *nd_scratch(nd_model_builder *builder, uint64_t count, size_t item_size);
const char *nd_keep_string(nd_model_builder *builder, const char *text);
void nd_free_blocks(nd_blocks *blocks);

// Appends `item` to an ND_ARRAY, and evaluates to its index. `item` must not append to that array.
#define nd_append(builder, array, item)                                                            \
    (nd_check_allocated(builder, nd_reserve_more(array, 1)), nd_push(array, item),                 \
     (array)->count - 1)

// Returns `folder` followed by `name`, in scratch memory.
char *nd_join_path(nd_model_builder *builder, const char *folder, const char *name);
// Returns the part of `path` up to and including its last slash, in scratch memory.
char *nd_folder_of(nd_model_builder *builder, const char *path);

// Reads a file by its name relative to the main file's folder. The result's `start` is NULL if the
// file cannot be read.
nd_file_bytes nd_read_beside(nd_model_builder *builder, const char *name);

// Returns a white, opaque material with no name or textures.
nd_model_material nd_plain_material(void);
// Returns the index of the material for triangles that have none.
uint32_t nd_default_material(nd_model_builder *builder);

// Returns a node with the identity pose and no mesh.
nd_model_node nd_plain_node(const char *name, uint32_t parent);

#endif
