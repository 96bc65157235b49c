// Reads glTF files, as text and as GLB.
//
// cJSON parses the document, and these files check it and turn it into a model. assimp is not used
// for glTF 2.0, because it loses how keys are interpolated and a material's custom properties.
#ifndef ND_GLTF_H
#define ND_GLTF_H

#include "model_builder.h"

void nd_read_gltf(nd_model_builder *builder);
void nd_read_glb(nd_model_builder *builder);

#endif
