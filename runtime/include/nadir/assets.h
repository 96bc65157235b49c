// Reading geometry and heights from files. This is a library of its own, beside libnadir.
//
// An error gives the cause, and leaves naming the file to the caller. Import from one thread at a
// time.
#ifndef NADIR_ASSETS_H
#define NADIR_ASSETS_H

#include "nadir/error.h"
#include "nadir/values.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nd_file_bytes {
    const char *start; // NULL if there are none to be had.
    size_t size;
} nd_file_bytes;

// Gives a file that another refers to. The bytes must last until the import ends.
typedef nd_file_bytes nd_file_reader(void *context, const char *path);

// A node that has triangles, or else a name of its own and nothing in it: an empty.
typedef struct nd_asset_node {
    char *name;
    nd_point position; // In the scene.
    nd_vec3 up, back;  // Its Y and Z axes there.
                       // Three for each triangle, counter-clockwise from outside. They are relative
                       // to its position, in the scene's axes and units, so its rotation and scale
                       // have been applied. NULL in an empty.
    nd_vec3 *corners;
    uint32_t triangle_count;
    uint32_t descendants; // They follow it in the list.
    nd_color color;       // Of its first material, if `has_color`.
    bool has_color;
} nd_asset_node;

typedef struct nd_asset {
    nd_asset_node *nodes;
    uint32_t count;
} nd_asset;

// glTF, GLB, OBJ or STL, by the path's extension in any case. The first call loads assimp.
bool nd_import_asset(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                     nd_asset *asset, nd_error *error);
void nd_asset_free(nd_asset *asset);

typedef struct nd_image {
    uint32_t columns, rows;
    uint16_t *samples; // From the top left, and from 0 for black to 65535 for white. For free().
} nd_image;

// A PNG of any depth, as grey. It may be no larger than a heightfield.
bool nd_import_image(nd_file_bytes file, nd_image *image, nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
