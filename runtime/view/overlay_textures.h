// The textures of the images that overlays have shown lately.
#ifndef ND_OVERLAY_TEXTURES_H
#define ND_OVERLAY_TEXTURES_H

#include "array.h"
#include "hud_image.h"

#include <glad/gl.h>

typedef struct nd_overlay_texture {
    nd_hud_image *image; // With a reference.
    GLuint texture;      // In premultiplied alpha. 0 if the image could not be decoded.
    const char *failure; // Why not.
    int age;             // How many overlays have been drawn since one showed it.
} nd_overlay_texture;

typedef ND_ARRAY(nd_overlay_texture) nd_overlay_textures;

// Returns an image's texture, which is decoded and uploaded if it is new. The result lasts until
// the next call, and is NULL if there is no memory.
const nd_overlay_texture *nd_overlay_textures_get(nd_overlay_textures *textures,
                                                  nd_hud_image *image);

// Frees the textures that are no longer in use. Call this once for each overlay that is drawn.
void nd_overlay_textures_age(nd_overlay_textures *textures);

// The textures themselves are freed with the OpenGL context.
void nd_overlay_textures_free(nd_overlay_textures *textures);

#endif
