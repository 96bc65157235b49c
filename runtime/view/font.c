// Rasterises each glyph with stb_truetype when it is first needed, and packs it into the atlas, row
// by row.
#include "font.h"

#include "array.h"
#include "errors.h"
#include "resource_file.h"

#include <glad/gl.h>
#include <stb_truetype.h>

#define ATLAS_SIZE 2048    // The atlas's width and height, in pixels.
#define MAX_GLYPH_SIZE 256 // A glyph wider or taller than this, in pixels, is left blank.
#define TABLE_SIZE 4096    // The size of the glyph hash table, which is at most half full.
#define REPLACEMENT_CHARACTER 0xfffd

struct nd_font {
    char *file; // The font file's contents, which `info` points into.
    stbtt_fontinfo info;
    GLuint atlas;
    float scale;    // The pixels per UI unit that the cached glyphs were rasterised at.
    int x, y;       // Where in the atlas the next glyph goes.
    int row_height; // The height of the tallest glyph in the atlas's current row.
    int count;      // The number of glyphs in the hash table.
    bool full;      // The atlas or the table is full, and is emptied at the next frame.
    // A hash table by code point, with linear probing. A code of 0 marks a free slot.
    nd_glyph glyphs[TABLE_SIZE];
    unsigned char pixels[MAX_GLYPH_SIZE * MAX_GLYPH_SIZE]; // Scratch space for one glyph.
};

nd_font *nd_font_open(nd_error *error) {
    nd_font *font = nd_allocate(sizeof *font);
    if (!font) {
        nd_out_of_memory(error);
        return NULL;
    }
    font->file = nd_read_resource_file(ND_FONT_FILE, error);
    if (!font->file ||
        !(stbtt_InitFont(&font->info, (unsigned char *)font->file, 0) ||
          nd_fail(error, ND_ERROR_PLATFORM, "%s is not a TrueType font", ND_FONT_FILE))) {
        nd_font_close(font);
        return NULL;
    }
    glGenTextures(1, &font->atlas);
    nd_font_bind(font);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return font;
}

void nd_font_close(nd_font *font) {
    if (font) {
        nd_deallocate(font->file);
        nd_deallocate(font);
    }
}

void nd_font_bind(const nd_font *font) {
    glBindTexture(GL_TEXTURE_2D, font->atlas);
}

void nd_font_begin_frame(nd_font *font, float scale) {
    if (font->full || scale != font->scale) {
        memset(font->glyphs, 0, sizeof font->glyphs);
        font->x = font->y = font->row_height = font->count = 0;
        font->full = false;
        font->scale = scale;
    }
}

// Decodes one UTF-8 character and advances `text`. A control character becomes a space.
static unsigned decode_utf8(const char **text) {
    unsigned code = (unsigned char)*(*text)++;
    if (code < 0x80) {
        return code < ' ' ? ' ' : code;
    }
    int continuation_bytes = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc2 ? 1 : -1;
    code &= continuation_bytes > 0 ? 0x3fu >> continuation_bytes : 0;
    for (; continuation_bytes > 0 && (**text & 0xc0) == 0x80; continuation_bytes--) {
        code = code << 6 | (*(*text)++ & 0x3f);
    }
    return continuation_bytes == 0 && code >= 0x80 ? code : REPLACEMENT_CHARACTER;
}

// Rasterises a glyph into the atlas, with a blank border of one pixel so that its edge never
// samples a neighbour. A glyph that does not fit is returned with its advance and no rectangle.
static nd_glyph rasterize_glyph(nd_font *font, unsigned code) {
    float to_units = stbtt_ScaleForPixelHeight(&font->info, ND_FONT_SIZE),
          to_pixels = to_units * font->scale;
    int index = stbtt_FindGlyphIndex(&font->info, (int)code), advance, box[4];
    stbtt_GetGlyphHMetrics(&font->info, index, &advance, NULL);
    stbtt_GetGlyphBitmapBox(&font->info, index, to_pixels, to_pixels, box, box + 1, box + 2,
                            box + 3);
    nd_glyph glyph = {code, .advance = to_units * (float)advance};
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
    stbtt_MakeGlyphBitmap(&font->info, font->pixels + width + 1, width - 2, height - 2, width,
                          to_pixels, to_pixels, index);
    nd_font_bind(font);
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

nd_glyph nd_font_next_glyph(nd_font *font, const char **text) {
    unsigned code = decode_utf8(text), slot = code % TABLE_SIZE;
    while (font->glyphs[slot].code != code && font->glyphs[slot].code != 0) {
        slot = (slot + 1) % TABLE_SIZE;
    }
    if (font->glyphs[slot].code == code) {
        return font->glyphs[slot];
    }
    nd_glyph glyph = rasterize_glyph(font, code);
    if (!font->full) {
        font->glyphs[slot] = glyph;
        font->count++;
    }
    return glyph;
}
