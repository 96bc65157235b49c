// Reads a scene from memory with assimp. The library is loaded on first use, because linking it
// would slow every start of the program.
#ifndef ND_ASSIMP_LIBRARY_H
#define ND_ASSIMP_LIBRARY_H

#include "model_builder.h"

#include <assimp/scene.h>

// The name by which the main file can refer to one other file in memory.
#define ND_COMPANION_FILE "nadir-companion"

// Reads `main` as a file with that extension. The builder owns the scene, until the next is read.
const struct aiScene *nd_read_scene(nd_model_builder *builder, const char *extension,
                                    nd_file_bytes main, nd_file_bytes companion);
void nd_release_scene(nd_model_builder *builder);

// These get a material's property. An AI_MATKEY_ macro stands for `key`, `type` and `index`. If the
// property is absent, `values` is left as it is, and the others return 0 and "".
void nd_material_floats(const struct aiMaterial *material, const char *key, unsigned type,
                        unsigned index, float *values, unsigned count);
int nd_material_integer(const struct aiMaterial *material, const char *key, unsigned type,
                        unsigned index);
struct aiString nd_material_string(const struct aiMaterial *material, const char *key,
                                   unsigned type, unsigned index);

#endif
