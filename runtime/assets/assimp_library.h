// Reads a scene from memory with assimp. The library is loaded on first use, because linking it
// would slow every start of the program.
#ifndef ND_ASSIMP_LIBRARY_H
#define ND_ASSIMP_LIBRARY_H

#include "nadir/assets.h"

#include <assimp/scene.h>

// assimp never sees the real path. The main file is given to it as this prefix and an extension, so
// it asks for any other file, such as a glTF's buffer, by a relative name.
#define ND_MAIN_FILE_PREFIX "nadir-import."

typedef struct nd_scene_source {
    const char *path;      // The main file's real path.
    const char *extension; // In lower case, with no dot.
    nd_file_bytes file;    // The main file's contents.
    nd_file_reader *read;  // Reads the files that the main file refers to.
    void *context;         // Passed to `read`.
} nd_scene_source;

// Returns NULL on failure. Release the scene with nd_release_scene(), which also accepts NULL.
const struct aiScene *nd_read_scene(const nd_scene_source *source, nd_error *error);
void nd_release_scene(const struct aiScene *scene);

// Gets a material's base colour, in linear RGB. Returns false if the material has none, or has pure
// white, which is glTF's default.
bool nd_material_base_color(const struct aiMaterial *material, struct aiColor4D *color);

#endif
