// Converts an accessor's bytes to floats or indices. glTF is little-endian, as our targets are.
#include "gltf_accessors.h"

#include <math.h>

// Elements in a buffer view, already checked to lie within it.
typedef struct elements {
    const char *start;
    size_t stride; // In bytes.
    nd_accessor_layout layout;
} elements;

// Returns 0 for a code that is not a component type.
static uint32_t component_size(uint32_t type) {
    return type == ND_GLTF_INT8 || type == ND_GLTF_UINT8     ? 1
           : type == ND_GLTF_INT16 || type == ND_GLTF_UINT16 ? 2
           : type == ND_GLTF_UINT32 || type == ND_GLTF_FLOAT ? 4
                                                             : 0;
}

static bool is_index_type(uint32_t type) {
    return type == ND_GLTF_UINT8 || type == ND_GLTF_UINT16 || type == ND_GLTF_UINT32;
}

nd_accessor_layout nd_gltf_layout(nd_gltf *gltf, const nd_gltf_object *accessor) {
    static const struct {
        const char *name;
        uint32_t width;
    } types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    nd_model_builder *builder = gltf->builder;
    const cJSON *json = accessor->json;
    nd_accessor_layout layout = {
        .count = nd_json_as_whole(builder, nd_json_member(json, "count"), "count"),
        .component_type = nd_json_whole(builder, json, "componentType", 0),
        .type = nd_json_string(builder, json, "type", ""),
        .normalized = nd_json_boolean(builder, json, "normalized")};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        layout.width = strcmp(layout.type, types[i].name) == 0 ? types[i].width : layout.width;
    }
    if (layout.width == 0 || component_size(layout.component_type) == 0) {
        nd_reject(builder, "accessor %u has a bad \"type\" or \"componentType\"", accessor->index);
    }
    return layout;
}

// Finds elements by the members "bufferView" and "byteOffset" of `place`.
static elements locate(nd_gltf *gltf, const nd_gltf_object *accessor, const cJSON *place,
                       nd_accessor_layout layout) {
    const nd_gltf_object *view = nd_gltf_require(gltf, ND_GLTF_BUFFER_VIEWS, place, "bufferView");
    nd_file_bytes bytes = nd_gltf_read_view(gltf, view);
    uint64_t size = layout.width * component_size(layout.component_type),
             offset = nd_json_whole(gltf->builder, place, "byteOffset", 0),
             stride = nd_json_whole(gltf->builder, view->json, "byteStride", 0);
    stride = stride > 0 ? stride : size;
    if (offset + (layout.count > 0 ? (layout.count - 1) * stride + size : 0) > bytes.size) {
        nd_reject(gltf->builder, "accessor %u runs past the end of its buffer view",
                  accessor->index);
    }
    return (elements){bytes.start + offset, stride, layout};
}

// Returns number `k` of element `i`.
static double number_at(const elements *from, size_t i, uint32_t k) {
    uint32_t type = from->layout.component_type, size = component_size(type);
    union {
        int8_t int8;
        int16_t int16;
        uint32_t uint32;
        float real;
    } bits = {.uint32 = 0};
    memcpy(&bits, from->start + i * from->stride + k * size, size);
    if (type == ND_GLTF_FLOAT) {
        return bits.real;
    }
    bool is_signed = !is_index_type(type);
    double value = !is_signed  ? (double)bits.uint32
                   : size == 1 ? bits.int8
                               : bits.int16,
           largest = (double)((UINT64_C(1) << (8 * size - is_signed)) - 1);
    return from->layout.normalized ? fmax(value / largest, -1) : value;
}

// Copies element `i` to place `to` of `floats`, or of `indices` if `floats` is NULL.
static void copy_element(const elements *from, size_t i, size_t to, float *floats,
                         uint32_t *indices) {
    size_t width = from->layout.width;
    if (floats && from->layout.component_type == ND_GLTF_FLOAT) {
        memcpy(&floats[to * width], from->start + i * from->stride, width * sizeof *floats);
        return;
    }
    for (uint32_t k = 0; k < width; k++) {
        if (floats) {
            floats[to * width + k] = (float)number_at(from, i, k);
        } else {
            indices[to] = (uint32_t)number_at(from, i, k);
        }
    }
}

// Reads an accessor into zeroed `floats` or `indices`. A sparse accessor then replaces some of the
// elements, and need have no buffer view of its own.
static void read_elements(nd_gltf *gltf, const nd_gltf_object *accessor, nd_accessor_layout layout,
                          float *floats, uint32_t *indices) {
    nd_model_builder *builder = gltf->builder;
    if (nd_json_member(accessor->json, "bufferView")) {
        elements dense = locate(gltf, accessor, accessor->json, layout);
        for (size_t i = 0; i < layout.count; i++) {
            copy_element(&dense, i, i, floats, indices);
        }
    }
    const cJSON *sparse = nd_json_typed(builder, accessor->json, "sparse", cJSON_Object);
    if (!sparse) {
        return;
    }
    const cJSON *places_json = nd_json_member(sparse, "indices");
    nd_accessor_layout changed = layout, place_layout = {.width = 1};
    changed.count = place_layout.count = nd_json_whole(builder, sparse, "count", 0);
    place_layout.component_type = nd_json_whole(builder, places_json, "componentType", 0);
    if (!is_index_type(place_layout.component_type)) {
        nd_reject(builder, "accessor %u has sparse indices of a bad type", accessor->index);
    }
    elements places = locate(gltf, accessor, places_json, place_layout),
             values = locate(gltf, accessor, nd_json_member(sparse, "values"), changed);
    for (size_t i = 0; i < changed.count; i++) {
        double place = number_at(&places, i, 0);
        if (place >= layout.count) {
            nd_reject(builder, "accessor %u has a sparse index past its end", accessor->index);
        }
        copy_element(&values, i, (size_t)place, floats, indices);
    }
}

const float *nd_gltf_floats(nd_gltf *gltf, nd_gltf_object *accessor, uint32_t count, uint32_t width,
                            const char *what) {
    nd_accessor_layout layout = nd_gltf_layout(gltf, accessor);
    if (layout.count != count || layout.width != width) {
        nd_reject(gltf->builder, "%s needs %u values of %u numbers, and accessor %u has %u of %u",
                  what, count, width, accessor->index, layout.count, layout.width);
    }
    if (!accessor->floats) {
        float *floats = nd_keep(gltf->builder, count, width * sizeof *floats);
        read_elements(gltf, accessor, layout, floats, NULL);
        for (size_t i = 0; i < (size_t)count * width; i++) {
            if (!isfinite(floats[i])) {
                nd_reject(gltf->builder, "%s, in accessor %u, has a value that is NaN or infinite",
                          what, accessor->index);
            }
        }
        accessor->floats = floats;
    }
    return accessor->floats;
}

uint32_t *nd_gltf_indices(nd_gltf *gltf, const nd_gltf_object *accessor) {
    nd_accessor_layout layout = nd_gltf_layout(gltf, accessor);
    if (layout.width != 1 || !is_index_type(layout.component_type)) {
        nd_reject(gltf->builder, "the indices in accessor %u are not unsigned integers",
                  accessor->index);
    }
    layout.normalized = false;
    uint32_t *indices = nd_keep(gltf->builder, layout.count, sizeof *indices);
    read_elements(gltf, accessor, layout, NULL, indices);
    return indices;
}
