// Resolves a glTF document's references, to its own objects and to bytes.
#include "gltf_document.h"

#include "shared_library.h"

#include <b64/cdecode.h>
#include <ctype.h>

#define EACH_FUNCTION(apply) apply(base64_init_decodestate) apply(base64_decode_block)
ND_FUNCTION_TABLE(b64, EACH_FUNCTION)

static const char *const list_names[ND_GLTF_LIST_COUNT] = {
    "accessors", "buffers",  "bufferViews", "images", "materials", "meshes",
    "nodes",     "samplers", "scenes",      "skins",  "textures"};

void nd_gltf_index_lists(nd_gltf *gltf) {
    for (int list = 0; list < ND_GLTF_LIST_COUNT; list++) {
        const cJSON *item = nd_json_first(gltf->builder, gltf->root, list_names[list]);
        gltf->counts[list] = nd_json_count(item);
        gltf->objects[list] = nd_scratch(gltf->builder, gltf->counts[list], sizeof(nd_gltf_object));
        for (uint32_t i = 0; item; item = item->next, i++) {
            gltf->objects[list][i] = (nd_gltf_object){item, i, .model_index = ND_MODEL_NONE};
        }
    }
}

nd_gltf_object *nd_gltf_resolve(nd_gltf *gltf, nd_gltf_list list, const cJSON *reference,
                                const char *key) {
    uint32_t index = nd_json_as_whole(gltf->builder, reference, key);
    if (index >= gltf->counts[list] || gltf->objects[list][index].json->type != cJSON_Object) {
        nd_reject(gltf->builder, "\"%s\" refers to %s[%u], which does not exist", key,
                  list_names[list], index);
    }
    return &gltf->objects[list][index];
}

nd_gltf_object *nd_gltf_require(nd_gltf *gltf, nd_gltf_list list, const cJSON *object,
                                const char *key) {
    return nd_gltf_resolve(gltf, list, nd_json_member(object, key), key);
}

nd_gltf_object *nd_gltf_find(nd_gltf *gltf, nd_gltf_list list, const cJSON *object,
                             const char *key) {
    return nd_json_member(object, key) ? nd_gltf_require(gltf, list, object, key) : NULL;
}

const cJSON *nd_gltf_extension(const cJSON *object, const char *name) {
    return nd_json_member(nd_json_member(object, "extensions"), name);
}

static nd_file_bytes decode_data_uri(nd_model_builder *builder, const char *uri) {
    static bool is_loaded;
    nd_load_error load_error;
    is_loaded = is_loaded || load_b64(ND_B64_LIBRARY, &load_error);
    if (!is_loaded) {
        nd_abort_import(builder, ND_ERROR_PLATFORM, "embedded glTF data needs the b64 library: %s",
                        load_error.message);
    }
    const char *text = strstr(uri, ";base64,");
    if (!text) {
        nd_reject(builder, "it has a data URI that is not in base64");
    }
    text += strlen(";base64,");
    size_t length = strlen(text);
    char *bytes = nd_scratch(builder, length + 1, 1); // Its limit keeps `length` within an int.
    base64_decodestate state;
    b64.base64_init_decodestate(&state);
    return (nd_file_bytes){bytes, b64.base64_decode_block(text, (int)length, bytes, &state)};
}

// Returns `uri` with escapes such as "%20" decoded.
static const char *percent_decode(nd_model_builder *builder, const char *uri) {
    char *decoded = nd_scratch(builder, strlen(uri) + 1, 1);
    for (char *to = decoded; *uri; uri++) {
        bool is_escape =
            *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *to++ = (char)(is_escape ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        uri += is_escape ? 2 : 0;
    }
    return decoded;
}

// Some exporters percent-encode the names in a glTF file and some do not, so both are tried.
nd_file_bytes nd_gltf_read_uri(nd_gltf *gltf, const char *uri) {
    if (strncmp(uri, "data:", strlen("data:")) == 0) {
        return decode_data_uri(gltf->builder, uri);
    }
    nd_file_bytes bytes = nd_read_beside(gltf->builder, percent_decode(gltf->builder, uri));
    bytes = bytes.start ? bytes : nd_read_beside(gltf->builder, uri);
    if (!bytes.start) {
        nd_reject(gltf->builder, "cannot read '%.150s', which it refers to", uri);
    }
    return bytes;
}

static nd_file_bytes read_buffer(nd_gltf *gltf, nd_gltf_object *buffer) {
    if (!buffer->bytes.start) {
        const char *uri = nd_json_string(gltf->builder, buffer->json, "uri", NULL);
        uint32_t length = nd_json_whole(gltf->builder, buffer->json, "byteLength", 0);
        buffer->bytes = uri ? nd_gltf_read_uri(gltf, uri) : gltf->binary_chunk;
        if (!buffer->bytes.start || buffer->bytes.size < length) {
            nd_reject(gltf->builder, "buffer %u has %zu of its %u bytes: it is cut off",
                      buffer->index, buffer->bytes.size, length);
        }
    }
    return buffer->bytes;
}

nd_file_bytes nd_gltf_read_view(nd_gltf *gltf, const nd_gltf_object *view) {
    nd_file_bytes buffer =
        read_buffer(gltf, nd_gltf_require(gltf, ND_GLTF_BUFFERS, view->json, "buffer"));
    uint64_t offset = nd_json_whole(gltf->builder, view->json, "byteOffset", 0),
             length = nd_json_whole(gltf->builder, view->json, "byteLength", 0);
    if (offset + length > buffer.size) {
        nd_reject(gltf->builder, "buffer view %u runs past the end of its buffer", view->index);
    }
    return (nd_file_bytes){buffer.start + offset, length};
}
