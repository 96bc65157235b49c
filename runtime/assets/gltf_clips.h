// Reads a glTF document's animations.
#ifndef ND_GLTF_CLIPS_H
#define ND_GLTF_CLIPS_H

#include "gltf_document.h"

// Adds a clip for each animation. The scene's nodes must have been added.
void nd_gltf_add_clips(nd_gltf *gltf);

#endif
