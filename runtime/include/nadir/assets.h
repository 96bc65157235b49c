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

struct nd_model; // See nadir/model.h.

// A node of an imported scene, as geometry to collide with.
typedef struct nd_asset_node {
    nd_point position; // The node's origin, in the scene's coordinates.
    nd_vec3 up, back;  // The node's Y and Z axes, as unit vectors in the scene's coordinates.
    // Three corners for each triangle, counter-clockwise as seen from outside. They are relative to
    // `position`, with the node's rotation, scale, skin and morph weights already applied. They are
    // in the order of the mesh's primitives. NULL if the node has no mesh.
    nd_vec3 *corners;
    uint32_t triangle_count;
    nd_color color; // The sRGB base colour of the node's first material, if `has_color`.
    bool has_color;
} nd_asset_node;

typedef struct nd_asset {
    // The file's hierarchy, names, materials and custom properties. It has no images or clips, and
    // its vertices have no normals, texture coordinates or colours.
    struct nd_model *model;
    nd_asset_node *nodes; // One for each of the model's nodes.
} nd_asset;

// Imports a glTF, GLB, OBJ or STL file whose contents are `file`. The extension of `path` chooses
// the format, in upper or lower case. `context` is passed to `read`. No texture is read, and of the
// limits in nadir/model.h only those on nodes and memory apply.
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
