// Glyphs are drawn by stb_truetype when they are first needed, and packed in rows.
#include "font.h"

#include "array.h"
#include "failure.h"
#include "program.h"

#include <stb_truetype.h>

#define ATLAS_SIZE 2048
#define LARGEST_GLYPH 256 // In pixels, each way. A larger one is left blank.
#define SLOTS 4096        // Of the table of glyphs, which is kept under half full.
#define REPLACEMENT 0xfffd

struct nd_font {
    char *file;
    stbtt_fontinfo info;
    GLuint atlas;
    float scale;
    int x, y, row_height, count; // Of what has been packed.
    bool full;                   // The next frame starts afresh.
    nd_glyph glyphs[SLOTS];      // By their codes, with open addressing. 0 is a free slot.
    unsigned char pixels[LARGEST_GLYPH * LARGEST_GLYPH];
};

nd_font *nd_font_open(nd_error *error) {
    nd_font *font = nd_allocate(sizeof *font);
    if (!font) {
        nd_out_of_memory(error);
        return NULL;
    }
    font->file = nd_read_file(ND_FONT_FILE, error);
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

static unsigned next_code(const char **text) {
    unsigned code = (unsigned char)*(*text)++;
    if (code < 0x80) {
        return code < ' ' ? ' ' : code;
    }
    int more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : code >= 0xc2 ? 1 : -1;
    code &= more > 0 ? 0x3fu >> more : 0;
    for (; more > 0 && (**text & 0xc0) == 0x80; more--) {
        code = code << 6 | (*(*text)++ & 0x3f);
    }
    return more == 0 && code >= 0x80 ? code : REPLACEMENT;
}

// Each has a blank pixel all round it, so that its edge never samples a neighbour.
static nd_glyph draw_glyph(nd_font *font, unsigned code) {
    float size = stbtt_ScaleForPixelHeight(&font->info, ND_FONT_SIZE), pixels = size * font->scale;
    int index = stbtt_FindGlyphIndex(&font->info, (int)code), advance, box[4];
    stbtt_GetGlyphHMetrics(&font->info, index, &advance, NULL);
    stbtt_GetGlyphBitmapBox(&font->info, index, pixels, pixels, box, box + 1, box + 2, box + 3);
    nd_glyph glyph = {code, .advance = size * (float)advance};
    int width = box[2] - box[0] + 2, height = box[3] - box[1] + 2;
    if (font->x + width > ATLAS_SIZE) {
        font->y += font->row_height;
        font->x = font->row_height = 0;
    }
    font->full |= font->y + height > ATLAS_SIZE || font->count >= SLOTS / 2;
    if (font->full || width > LARGEST_GLYPH || height > LARGEST_GLYPH) {
        return glyph;
    }
    memset(font->pixels, 0, (size_t)width * (size_t)height);
    stbtt_MakeGlyphBitmap(&font->info, font->pixels + width + 1, width - 2, height - 2, width,
                          pixels, pixels, index);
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

nd_glyph nd_next_glyph(nd_font *font, const char **text) {
    unsigned code = next_code(text), slot = code % SLOTS;
    while (font->glyphs[slot].code != code && font->glyphs[slot].code != 0) {
        slot = (slot + 1) % SLOTS;
    }
    if (font->glyphs[slot].code == code) {
        return font->glyphs[slot];
    }
    nd_glyph glyph = draw_glyph(font, code);
    if (!font->full) {
        font->glyphs[slot] = glyph;
        font->count++;
    }
    return glyph;
}
