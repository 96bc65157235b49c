// A parsed glTF 2.0 document: its lists of objects, the references between them, and its buffers.
// An object is read when the scene first refers to it, so what the scene does not use costs
// nothing.
#ifndef ND_GLTF_DOCUMENT_H
#define ND_GLTF_DOCUMENT_H

#include "json.h"

// The document's top-level lists that other objects refer to by index.
typedef enum nd_gltf_list {
    ND_GLTF_ACCESSORS,
    ND_GLTF_BUFFERS,
    ND_GLTF_BUFFER_VIEWS,
    ND_GLTF_IMAGES,
    ND_GLTF_MATERIALS,
    ND_GLTF_MESHES,
    ND_GLTF_NODES,
    ND_GLTF_SAMPLERS,
    ND_GLTF_SCENES,
    ND_GLTF_SKINS,
    ND_GLTF_TEXTURES,
    ND_GLTF_LIST_COUNT,
} nd_gltf_list;

// An item of such a list, and what has been made of it so far.
typedef struct nd_gltf_object {
    const cJSON *json;
    uint32_t index;       // In the document's list.
    uint32_t model_index; // In the model's array of the same kind, or ND_MODEL_NONE.
    nd_file_bytes bytes;  // A buffer's contents.
    const float *floats;  // An accessor's values.
    bool is_child;        // Whether a node is listed among another's children.
} nd_gltf_object;

typedef struct nd_gltf {
    nd_model_builder *builder;
    const cJSON *root;
    nd_file_bytes binary_chunk; // A GLB file's own buffer.
    nd_gltf_object *objects[ND_GLTF_LIST_COUNT];
    uint32_t counts[ND_GLTF_LIST_COUNT];
} nd_gltf;

// Fills in `objects` and `counts` from `root`.
void nd_gltf_index_lists(nd_gltf *gltf);

// Returns the object whose index is `reference`. A reference that is NULL or out of range is an
// error, which names it as `key`.
nd_gltf_object *nd_gltf_resolve(nd_gltf *gltf, nd_gltf_list list, const cJSON *reference,
                                const char *key);
// These return the object whose index is the member `key`. If that member is absent, the first
// returns NULL, and the second ends the import.
nd_gltf_object *nd_gltf_find(nd_gltf *gltf, nd_gltf_list list, const cJSON *object,
                             const char *key);
nd_gltf_object *nd_gltf_require(nd_gltf *gltf, nd_gltf_list list, const cJSON *object,
                                const char *key);

// Returns an object's data for an extension, or NULL.
const cJSON *nd_gltf_extension(const cJSON *object, const char *name);

// Returns the contents of a data URI, or of the file that a relative URI names.
nd_file_bytes nd_gltf_read_uri(nd_gltf *gltf, const char *uri);
// Returns the bytes that a buffer view covers.
nd_file_bytes nd_gltf_read_view(nd_gltf *gltf, const nd_gltf_object *view);

#endif
