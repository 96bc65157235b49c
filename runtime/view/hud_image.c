// Keeps an image file's bytes, once stb_image has found that its size is within the limits.
#include "hud_image.h"

#include "array.h"
#include "errors.h"

#include <stb_image.h>
#include <stdio.h>

static bool read_header(const void *bytes, size_t size, int *width, int *height, nd_error *error) {
    if (size > ND_MAX_HUD_IMAGE_BYTES) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "the file is larger than %d MB",
                       ND_MAX_HUD_IMAGE_BYTES >> 20);
    }
    if (!stbi_info_from_memory(bytes, (int)size, width, height, NULL)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "it is not a PNG or JPEG file, or it is damaged");
    }
    return (*width > 0 && *width <= ND_MAX_HUD_IMAGE_SIDE && *height > 0 &&
            *height <= ND_MAX_HUD_IMAGE_SIDE) ||
           nd_fail(error, ND_ERROR_ARGUMENT, "each side must be from 1 to %d pixels, got %d by %d",
                   ND_MAX_HUD_IMAGE_SIDE, *width, *height);
}

nd_hud_image *nd_hud_image_create(const char *name, const void *bytes, size_t size,
                                  nd_error *error) {
    int width, height;
    if (!read_header(bytes, size, &width, &height, error)) {
        return NULL;
    }
    nd_hud_image *image = nd_allocate(sizeof *image + size);
    if (!image) {
        nd_out_of_memory(error);
        return NULL;
    }
    *image = (nd_hud_image){.references = 1, .width = width, .height = height, .size = (int)size};
    snprintf(image->name, sizeof image->name, "%s", name);
    memcpy(image->bytes, bytes, size);
    return image;
}

void nd_hud_image_release(nd_hud_image *image) {
    if (image && --image->references == 0) {
        nd_deallocate(image);
    }
}

nd_screen_box nd_hud_image_box(const nd_hud_image *image) {
    return (nd_screen_box){0, 0, (float)image->width, (float)image->height};
}
