// Reads a glTF mesh.
#ifndef ND_GLTF_MESHES_H
#define ND_GLTF_MESHES_H

#include "gltf_document.h"

// Returns the model's index of a mesh, which is added on first use. Points and lines are left out.
uint32_t nd_gltf_mesh(nd_gltf *gltf, nd_gltf_object *mesh);

#endif
