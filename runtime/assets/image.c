// Imports a PNG heightmap, through stb_image.
#include "errors.h"
#include "nadir/assets.h"
#include "nadir/shape.h"
#include "text.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

bool nd_import_image(nd_file_bytes file, nd_image *image, nd_error *error) {
    const stbi_uc *bytes = (const stbi_uc *)file.start;
    int columns, rows, channels;
    if (file.size < 8 || file.size > INT_MAX || memcmp(bytes, "\x89PNG\r\n\x1a\n", 8) != 0) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "it is not a PNG file");
    }
    // A complete PNG ends with an empty IEND chunk.
    if (!nd_find_bytes(file.start, file.start + file.size, "\0\0\0\0IEND", 8)) {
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
    if (!samples && strcmp(stbi_failure_reason(), "outofmem") == 0) {
        return nd_out_of_memory(error);
    }
    return samples ||
           nd_fail(error, ND_ERROR_ARGUMENT, "it is damaged (%s)", stbi_failure_reason());
}
