// Heightmaps and textures, through stb_image.
#include "image.h"

#include "errors.h"
#include "nadir/shape.h"
#include "text.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

static bool is_png(nd_file_bytes file) {
    return file.size >= 8 && file.size <= INT_MAX &&
           memcmp(file.start, "\x89PNG\r\n\x1a\n", 8) == 0;
}

// A complete PNG ends with an empty IEND chunk.
static bool png_has_end(nd_file_bytes file) {
    return nd_find_bytes(file.start, file.start + file.size, "\0\0\0\0IEND", 8);
}

static bool report_decoding_failure(nd_error *error) {
    return strcmp(stbi_failure_reason(), "outofmem") == 0
               ? nd_out_of_memory(error)
               : nd_fail(error, ND_ERROR_ARGUMENT, "it is damaged (%s)", stbi_failure_reason());
}

bool nd_import_image(nd_file_bytes file, nd_image *image, nd_error *error) {
    const stbi_uc *bytes = (const stbi_uc *)file.start;
    int columns, rows, channels;
    if (!is_png(file)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "it is not a PNG file");
    }
    if (!png_has_end(file)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "it has no end: the file is cut off");
    }
    // The size is checked before decoding, so that a huge image is never allocated.
    if (stbi_info_from_memory(bytes, (int)file.size, &columns, &rows, &channels) &&
        (columns < 2 || rows < 2 || columns > ND_MAX_HEIGHTFIELD_SIDE ||
         rows > ND_MAX_HEIGHTFIELD_SIDE)) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "each side must be from 2 to %d pixels, got %d by %d",
                       ND_MAX_HEIGHTFIELD_SIDE, columns, rows);
    }
    uint16_t *samples =
        stbi_load_16_from_memory(bytes, (int)file.size, &columns, &rows, &channels, 1);
    if (samples) {
        *image = (nd_image){(uint32_t)columns, (uint32_t)rows, samples};
    }
    return samples || report_decoding_failure(error);
}

uint32_t nd_add_image(nd_model_builder *builder, const char *name, nd_file_bytes file) {
    int width, height, channels;
    if (file.size > INT_MAX || !stbi_info_from_memory((const stbi_uc *)file.start, (int)file.size,
                                                      &width, &height, &channels)) {
        nd_reject(builder, "the texture '%.100s' is damaged, or is not a PNG or JPEG file", name);
    }
    if (width > ND_MAX_TEXTURE_SIDE || height > ND_MAX_TEXTURE_SIDE) {
        nd_reject(builder, "the texture '%.100s' is %d by %d pixels, and the limit is %d a side",
                  name, width, height, ND_MAX_TEXTURE_SIDE);
    }
    if (is_png(file) && !png_has_end(file)) {
        nd_reject(builder, "the texture '%.100s' is cut off", name);
    }
    builder->pixel_count += (uint64_t)width * (uint64_t)height;
    nd_check_limit(builder, builder->pixel_count, ND_MAX_MODEL_PIXELS, "pixels of textures");
    nd_check_limit(builder, builder->arrays->images.count + 1, ND_MAX_MODEL_IMAGES, "textures");
    char *copy = nd_keep(builder, file.size, 1);
    memcpy(copy, file.start, file.size);
    nd_model_image image = {nd_keep_string(builder, name), {copy, file.size}, width, height};
    return nd_append(builder, &builder->arrays->images, image);
}

uint8_t *nd_model_decode_image(const nd_model_image *image, nd_error *error) {
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_memory((const stbi_uc *)image->file.start,
                                            (int)image->file.size, &width, &height, &channels, 4);
    if (!pixels) {
        report_decoding_failure(error);
    }
    return pixels;
}
