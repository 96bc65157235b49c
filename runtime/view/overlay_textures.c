// Decodes an image with stb_image when it is first drawn, and keeps it as a mipmapped texture.
#include "overlay_textures.h"

#include <stb_image.h>

// A texture is kept until this many overlays have been drawn without it: a minute, at one overlay
// in each frame. While the textures have more than ND_MAX_HUD_PIXELS, it is kept for one frame.
#define MAX_AGE 3600
#define MAX_AGE_WHEN_FULL (2 * ND_MAX_VIEWPORTS + 1)

static void upload(nd_overlay_texture *entry) {
    int width, height;
    stbi_uc *pixels =
        stbi_load_from_memory(entry->image->bytes, entry->image->size, &width, &height, NULL, 4);
    if (!pixels) {
        entry->failure = stbi_failure_reason();
        return;
    }
    // With premultiplied alpha, the colour of a clear pixel does not bleed into its neighbours.
    for (size_t i = 0; i < 4 * (size_t)width * (size_t)height; i += 4) {
        for (size_t k = i; k < i + 3; k++) {
            pixels[k] = (stbi_uc)((pixels[k] * pixels[i + 3] + 127) / 255);
        }
    }
    glGenTextures(1, &entry->texture);
    glBindTexture(GL_TEXTURE_2D, entry->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    stbi_image_free(pixels);
}

const nd_overlay_texture *nd_overlay_textures_get(nd_overlay_textures *textures,
                                                  nd_hud_image *image) {
    uint32_t index = 0;
    while (index < textures->count && textures->items[index].image != image) {
        index++;
    }
    if (index == textures->count) {
        if (!nd_reserve_more(textures, 1)) {
            return NULL;
        }
        image->references++;
        nd_push(textures, ((nd_overlay_texture){.image = image}));
        upload(&textures->items[index]);
    }
    textures->items[index].age = 0;
    return &textures->items[index];
}

void nd_overlay_textures_age(nd_overlay_textures *textures) {
    int64_t pixels = 0;
    for (uint32_t i = 0; i < textures->count; i++) {
        pixels += (int64_t)textures->items[i].image->width * textures->items[i].image->height;
    }
    int max_age = pixels > ND_MAX_HUD_PIXELS ? MAX_AGE_WHEN_FULL : MAX_AGE;
    for (uint32_t i = textures->count; i-- > 0;) {
        nd_overlay_texture *entry = &textures->items[i];
        if (++entry->age > max_age || entry->image->references == 1) {
            glDeleteTextures(1, &entry->texture);
            nd_hud_image_release(entry->image);
            *entry = textures->items[--textures->count];
        }
    }
}

void nd_overlay_textures_free(nd_overlay_textures *textures) {
    for (uint32_t i = 0; i < textures->count; i++) {
        nd_hud_image_release(textures->items[i].image);
    }
    nd_free(textures);
}
