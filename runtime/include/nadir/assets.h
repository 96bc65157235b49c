// Importing meshes and heightmaps from the contents of files. This is a separate library from
// libnadir.
//
// An error message gives the cause but not the file's name, which the caller should add. Import
// from only one thread at a time.
#ifndef NADIR_ASSETS_H
#define NADIR_ASSETS_H

#include "nadir/error.h"
#include "nadir/values.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The contents of a file.
typedef struct nd_file_bytes {
    const char *start; // NULL if the file could not be read.
    size_t size;
} nd_file_bytes;

// Reads a file that the imported file refers to, such as a glTF's buffer. The bytes must stay valid
// until the import returns.
typedef nd_file_bytes nd_file_reader(void *context, const char *path);

// A node of an imported scene. It is either a mesh, or an empty: a named node with no geometry.
typedef struct nd_asset_node {
    char *name;        // "" if the file gives the node no name.
    nd_point position; // The node's origin, in the scene's coordinates.
    nd_vec3 up, back;  // The node's Y and Z axes, as unit vectors in the scene's coordinates.
    // Three corners for each triangle, counter-clockwise as seen from outside. They are relative to
    // `position`, with the node's rotation and scale already applied. NULL for an empty.
    nd_vec3 *corners;
    uint32_t triangle_count;
    uint32_t descendants; // The number of nodes under this one. They come next in the list.
    nd_color color;       // The sRGB base colour of the node's first material, if `has_color`.
    bool has_color;
} nd_asset_node;

// An imported scene, as a list of its nodes in depth-first order.
typedef struct nd_asset {
    nd_asset_node *nodes;
    uint32_t count;
} nd_asset;

// Imports a glTF, GLB, OBJ or STL file whose contents are `file`. The extension of `path` chooses
// the format, in upper or lower case. `context` is passed to `read`. The first call loads assimp.
bool nd_import_asset(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                     nd_asset *asset, nd_error *error);
void nd_asset_free(nd_asset *asset);

typedef struct nd_image {
    uint32_t columns, rows;
    // The pixels, row by row from the top left, from 0 for black to 65535 for white. Release them
    // with free().
    uint16_t *samples;
} nd_image;

// Imports a PNG of any bit depth, as greyscale. Each side must be from 2 to ND_MAX_HEIGHTFIELD_SIDE
// pixels.
bool nd_import_image(nd_file_bytes file, nd_image *image, nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
