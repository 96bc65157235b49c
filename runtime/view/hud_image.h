// The contents of an image that an overlay can show.
#ifndef ND_HUD_IMAGE_H
#define ND_HUD_IMAGE_H

#include "nadir/hud.h"

struct nd_hud_image {
    uint32_t references;
    int width, height; // In pixels.
    int size;          // Of `bytes`.
    char name[256];
    unsigned char bytes[]; // The file, still encoded.
};

#endif
