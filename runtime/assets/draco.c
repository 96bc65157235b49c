// Draco's own library has no C interface, so it is reached through assimp, which is given a glTF
// document of just the one primitive. Every attribute but the position is called a colour set
// there, because assimp returns those in their order, changed only by a known scale.
#include "draco.h"

#include "assimp_library.h"
#include "gltf_accessors.h"

#include <math.h>

// The attributes that a model can use. The position is first, and the others fill the colour sets.
static const char *const attribute_names[] = {"POSITION",   "NORMAL",   "TEXCOORD_0",
                                              "TEXCOORD_1", "COLOR_0",  "JOINTS_0",
                                              "WEIGHTS_0",  "JOINTS_1", "WEIGHTS_1"};
#define MAX_ATTRIBUTES (sizeof attribute_names / sizeof *attribute_names)

// assimp 5.2 loses Draco indices of 32 bits, so it is asked for 16.
#define MAX_VERTICES 65536

typedef struct compressed_attribute {
    nd_gltf_object *accessor;
    nd_accessor_layout layout;
    uint32_t id; // In the Draco stream.
} compressed_attribute;

// Writes an "attributes" member that maps each attribute to its accessor or to its Draco id.
static void write_attributes(nd_text_buffer *text, const compressed_attribute *attributes,
                             uint32_t count, bool as_ids) {
    nd_append_format(text, "\"attributes\":{\"POSITION\":%u", as_ids ? attributes[0].id : 1);
    for (uint32_t i = 1; i < count; i++) {
        nd_append_format(text, ",\"COLOR_%u\":%u", i - 1, as_ids ? attributes[i].id : i + 1);
    }
    nd_append_string(text, "}");
}

// Accessor 0 of the document is the indices, and the attributes follow.
static void write_document(nd_text_buffer *text, const compressed_attribute *attributes,
                           uint32_t count, uint32_t index_count, size_t byte_count) {
    text->size = 0;
    nd_append_format(text,
                     "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                     "\"nodes\":[{\"mesh\":0}],\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],"
                     "\"buffers\":[{\"uri\":\"" ND_COMPANION_FILE "\",\"byteLength\":%zu}],"
                     "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
                     "\"accessors\":[{\"type\":\"SCALAR\",\"componentType\":%d,\"count\":%u}",
                     byte_count, byte_count, ND_GLTF_UINT16, index_count);
    for (uint32_t i = 0; i < count; i++) {
        nd_accessor_layout layout = attributes[i].layout;
        nd_append_format(text, ",{\"type\":\"%s\",\"componentType\":%u,\"count\":%u}", layout.type,
                         layout.component_type, layout.count);
    }
    nd_append_string(text, "],\"meshes\":[{\"primitives\":[{\"indices\":0,");
    write_attributes(text, attributes, count, false);
    nd_append_string(text, ",\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":0,");
    write_attributes(text, attributes, count, true);
    nd_append_string(text, "}}}]}]}");
}

// `decoded` has `stride` floats for each vertex. assimp has scaled any integers to end at 1.
static void store_attribute(nd_model_builder *builder, const compressed_attribute *attribute,
                            const float *decoded, uint32_t stride) {
    nd_accessor_layout layout = attribute->layout;
    bool is_whole = layout.component_type != ND_GLTF_FLOAT && !layout.normalized;
    float largest = layout.component_type == ND_GLTF_UINT8 ? UINT8_MAX : UINT16_MAX;
    float *floats = nd_keep(builder, layout.count, layout.width * sizeof *floats);
    for (size_t i = 0; i < (size_t)layout.count * layout.width; i++) {
        float value = decoded ? decoded[i / layout.width * stride + i % layout.width] : NAN;
        if (!isfinite(value)) {
            nd_reject(builder, "the Draco data of accessor %u is damaged, or of an unusual type",
                      attribute->accessor->index);
        }
        floats[i] = is_whole ? roundf(value * largest) : value;
    }
    attribute->accessor->floats = floats;
}

// Lists the compressed attributes that the model needs, and returns how many there are.
static uint32_t find_attributes(nd_gltf *gltf, const cJSON *json, const cJSON *extension,
                                uint32_t vertex_count, compressed_attribute *attributes) {
    const cJSON *accessors = nd_json_member(json, "attributes"),
                *ids = nd_json_member(extension, "attributes");
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_ATTRIBUTES; i++) {
        const char *name = attribute_names[i];
        nd_gltf_object *accessor = nd_gltf_find(gltf, ND_GLTF_ACCESSORS, accessors, name);
        if (accessor && (i == 0 || nd_json_member(ids, name))) {
            nd_accessor_layout layout = nd_gltf_layout(gltf, accessor);
            if (layout.count != vertex_count || layout.width > 4 ||
                (i == 0 && (layout.width != 3 || layout.component_type != ND_GLTF_FLOAT))) {
                nd_reject(gltf->builder, "the Draco %s has the wrong count or type", name);
            }
            attributes[count++] = (compressed_attribute){
                accessor, layout, nd_json_as_whole(gltf->builder, nd_json_member(ids, name), name)};
        }
    }
    return count;
}

void nd_decode_draco(nd_gltf *gltf, const cJSON *json, const cJSON *extension,
                     nd_model_primitive *primitive) {
    nd_model_builder *builder = gltf->builder;
    nd_check_limit(builder, primitive->vertex_count, MAX_VERTICES,
                   "vertices in one Draco primitive");
    compressed_attribute attributes[MAX_ATTRIBUTES] = {0};
    uint32_t count = find_attributes(gltf, json, extension, primitive->vertex_count, attributes),
             index_count =
                 nd_gltf_layout(gltf, nd_gltf_require(gltf, ND_GLTF_ACCESSORS, json, "indices"))
                     .count;
    uint32_t *indices = nd_keep(builder, index_count, sizeof *indices);
    nd_file_bytes stream = nd_gltf_read_view(
        gltf, nd_gltf_require(gltf, ND_GLTF_BUFFER_VIEWS, extension, "bufferView"));
    nd_text_buffer *text = &builder->text.main;
    write_document(text, attributes, count, index_count, stream.size);
    nd_check_allocated(builder, !text->out_of_memory);
    const struct aiScene *scene =
        nd_read_scene(builder, "gltf", (nd_file_bytes){text->bytes, text->size}, stream);
    const struct aiMesh *mesh = scene->mNumMeshes == 1 ? scene->mMeshes[0] : NULL;
    if (!mesh || mesh->mNumVertices != primitive->vertex_count ||
        3 * (uint64_t)mesh->mNumFaces != index_count) {
        nd_reject(builder, "a Draco mesh does not match its accessors");
    }
    for (uint32_t i = 0; i < index_count; i++) {
        indices[i] = mesh->mFaces[i / 3].mIndices[i % 3];
    }
    primitive->indices = indices;
    primitive->triangle_count = mesh->mNumFaces;
    for (uint32_t i = 0; i < count; i++) {
        store_attribute(builder, &attributes[i],
                        i == 0 ? (const float *)mesh->mVertices
                               : (const float *)mesh->mColors[i - 1],
                        i == 0 ? 3 : 4);
    }
}
