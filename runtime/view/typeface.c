// Reads the compiled-in font with stb_truetype.
#include "typeface.h"

// Written by embed_font.cmake.
extern const unsigned char nd_font_file[];

void nd_typeface_open(stbtt_fontinfo *typeface) {
    stbtt_InitFont(typeface, nd_font_file, 0);
}

float nd_typeface_advance(const stbtt_fontinfo *typeface, unsigned code) {
    int advance;
    stbtt_GetCodepointHMetrics(typeface, (int)code, &advance, 0);
    return stbtt_ScaleForPixelHeight(typeface, 1) * (float)advance;
}
