// Reads glTF accessors, which describe arrays of numbers in a buffer: strided, sparse or quantized.
#ifndef ND_GLTF_ACCESSORS_H
#define ND_GLTF_ACCESSORS_H

#include "gltf_document.h"

// glTF's codes for the type of one number.
enum {
    ND_GLTF_INT8 = 5120,
    ND_GLTF_UINT8 = 5121,
    ND_GLTF_INT16 = 5122,
    ND_GLTF_UINT16 = 5123,
    ND_GLTF_UINT32 = 5125,
    ND_GLTF_FLOAT = 5126,
};

typedef struct nd_accessor_layout {
    uint32_t count; // The number of elements.
    uint32_t width; // The numbers in an element.
    uint32_t component_type;
    const char *type; // Such as "VEC3".
    bool normalized;  // Whether the range of an integer type stands for 0 to 1, or -1 to 1.
} nd_accessor_layout;

// Describes an accessor without reading its data.
nd_accessor_layout nd_gltf_layout(nd_gltf *gltf, const nd_gltf_object *accessor);

// Returns an accessor's numbers, which the model keeps. It is an error unless there are `count`
// elements of `width` finite numbers. `what` names the data in messages.
const float *nd_gltf_floats(nd_gltf *gltf, nd_gltf_object *accessor, uint32_t count, uint32_t width,
                            const char *what);

// Returns the values of an accessor of unsigned integers, in memory that the model keeps.
uint32_t *nd_gltf_indices(nd_gltf *gltf, const nd_gltf_object *accessor);

#endif
