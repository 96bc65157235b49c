// Reads a glTF material, with its textures.
#ifndef ND_GLTF_MATERIALS_H
#define ND_GLTF_MATERIALS_H

#include "gltf_document.h"

// Which texture coordinates a material uses, and its KHR_texture_transform of them.
typedef struct nd_uv_mapping {
    uint32_t set;     // The n of TEXCOORD_n.
    float rows[2][3]; // Each gives one new coordinate from (u, v, 1).
} nd_uv_mapping;

// Returns the model's index of a material, which is added on first use. `material` may be NULL.
uint32_t nd_gltf_material(nd_gltf *gltf, nd_gltf_object *material);

// Returns the mapping of a material's base colour texture or, if it has none, of its emission's.
nd_uv_mapping nd_gltf_uv_mapping(nd_gltf *gltf, const nd_gltf_object *material);

#endif
