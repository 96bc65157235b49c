// Decodes a glTF primitive that is compressed with KHR_draco_mesh_compression.
#ifndef ND_DRACO_H
#define ND_DRACO_H

#include "gltf_document.h"

// `json` is the primitive, and `extension` its Draco data. Sets the triangles of `primitive`, whose
// `vertex_count` is known, and the `floats` of the accessors of its attributes.
void nd_decode_draco(nd_gltf *gltf, const cJSON *json, const cJSON *extension,
                     nd_model_primitive *primitive);

#endif
