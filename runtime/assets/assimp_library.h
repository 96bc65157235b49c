// Having assimp read a scene from memory. It is loaded on first use, since linking it would slow
// every start.
#ifndef ND_ASSIMP_LIBRARY_H
#define ND_ASSIMP_LIBRARY_H

#include "nadir/assets.h"

#include <assimp/scene.h>

// assimp knows the file by this name, and those that it refers to by theirs alone.
#define ND_MAIN_FILE "nadir-import."

typedef struct nd_scene_source {
    const char *path, *extension; // The second is in lower case.
    nd_file_bytes file;
    nd_file_reader *read;
    void *context;
} nd_scene_source;

const struct aiScene *nd_read_scene(const nd_scene_source *source, nd_error *error);
void nd_release_scene(const struct aiScene *scene);

// False if the material has none of its own.
bool nd_base_color(const struct aiMaterial *material, struct aiColor4D *color);

#endif
