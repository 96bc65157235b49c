// Rasterises each glyph with stb_truetype when it is first needed, and packs it into the atlas, row
// by row.
#include "font.h"

#include "array.h"
#include "typeface.h"

#include <math.h>

#define ATLAS_SIZE 2048 // The atlas's width and height, in pixels.
#define TABLE_BITS 13 // The hash table of glyphs has 2^TABLE_BITS slots, and is at most half full.
#define TABLE_SIZE (1 << TABLE_BITS)
#define SIZE_STEPS 4 // Sizes are rounded to this many steps in a pixel, so that near ones share.
#define CODE_BITS 21 // Enough for any code point.
// A glyph wider or taller than this, in pixels, is left blank.
#define MAX_GLYPH_SIZE (2 * ND_MAX_RASTER_SIZE)

typedef struct cached_glyph {
    uint64_t key; // The size in steps, and then the code point. 0 marks a free slot.
    nd_glyph glyph;
} cached_glyph;

struct nd_font {
    stbtt_fontinfo typeface;
    GLuint atlas;
    int x, y;                       // Where in the atlas the next glyph goes.
    int row_height;                 // The height of the tallest glyph in the atlas's current row.
    int count;                      // The number of glyphs in the hash table.
    bool full;                      // Whether a glyph has not fitted into the atlas or the table.
    cached_glyph table[TABLE_SIZE]; // With linear probing.
    unsigned char pixels[MAX_GLYPH_SIZE * MAX_GLYPH_SIZE]; // Scratch space for one glyph.
};

nd_font *nd_font_open(void) {
    nd_font *font = nd_allocate(sizeof *font);
    if (font) {
        nd_typeface_open(&font->typeface);
        glGenTextures(1, &font->atlas);
        glBindTexture(GL_TEXTURE_2D, font->atlas);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE,
                     NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    }
    return font;
}

void nd_font_close(nd_font *font) {
    nd_deallocate(font);
}

GLuint nd_font_atlas(const nd_font *font) {
    return font->atlas;
}

bool nd_font_empty_if_full(nd_font *font) {
    if (!font->full) {
        return false;
    }
    memset(font->table, 0, sizeof font->table);
    font->x = font->y = font->row_height = font->count = 0;
    font->full = false;
    return true;
}

// Rasterises a glyph into the atlas, with a blank border of one pixel so that its edge never
// samples a neighbour.
static nd_glyph rasterize_glyph(nd_font *font, unsigned code, float size) {
    float scale = stbtt_ScaleForPixelHeight(&font->typeface, size);
    int index = stbtt_FindGlyphIndex(&font->typeface, (int)code), box[4];
    stbtt_GetGlyphBitmapBox(&font->typeface, index, scale, scale, box, box + 1, box + 2, box + 3);
    nd_glyph glyph = {0};
    int width = box[2] - box[0] + 2, height = box[3] - box[1] + 2;
    if (font->x + width > ATLAS_SIZE) {
        font->y += font->row_height;
        font->x = font->row_height = 0;
    }
    font->full |= font->y + height > ATLAS_SIZE || font->count >= TABLE_SIZE / 2;
    if (font->full || width > MAX_GLYPH_SIZE || height > MAX_GLYPH_SIZE) {
        return glyph;
    }
    memset(font->pixels, 0, (size_t)width * (size_t)height);
    stbtt_MakeGlyphBitmap(&font->typeface, font->pixels + width + 1, width - 2, height - 2, width,
                          scale, scale, index);
    glBindTexture(GL_TEXTURE_2D, font->atlas);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, font->x, font->y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    font->pixels);
    const int packed[4] = {font->x + 1, font->y + 1, font->x + width - 1, font->y + height - 1};
    for (int i = 0; i < 4; i++) {
        glyph.box[i] = (float)box[i];
        glyph.atlas[i] = (float)packed[i] / ATLAS_SIZE;
    }
    font->x += width;
    font->row_height = height > font->row_height ? height : font->row_height;
    return glyph;
}

nd_glyph nd_font_glyph(nd_font *font, unsigned code, float size) {
    float steps = fmaxf(roundf(size * SIZE_STEPS), 1);
    uint64_t key = (uint64_t)steps << CODE_BITS | code;
    // Fibonacci hashing: the top bits of the product with 2^64 over the golden ratio.
    size_t slot = (size_t)(key * 0x9e3779b97f4a7c15u >> (64 - TABLE_BITS));
    while (font->table[slot].key != key && font->table[slot].key != 0) {
        slot = (slot + 1) % TABLE_SIZE;
    }
    if (font->table[slot].key == key) {
        return font->table[slot].glyph;
    }
    nd_glyph glyph = rasterize_glyph(font, code, steps / SIZE_STEPS);
    if (!font->full) {
        font->table[slot] = (cached_glyph){key, glyph};
        font->count++;
    }
    return glyph;
}
