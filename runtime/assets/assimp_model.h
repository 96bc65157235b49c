// Reads the formats that assimp parses: OBJ with its MTL files, STL, and glTF 1.0.
#ifndef ND_ASSIMP_MODEL_H
#define ND_ASSIMP_MODEL_H

#include "model_builder.h"

void nd_read_obj(nd_model_builder *builder);
void nd_read_stl(nd_model_builder *builder);
// Only the nodes and the geometry are read. `extension` is "gltf" or "glb".
void nd_read_gltf_1(nd_model_builder *builder, const char *extension);

#endif
