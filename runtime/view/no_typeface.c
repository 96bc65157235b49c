// Replaces typeface.c in a build with no view. That carries no font, and never draws text.
#include "typeface.h"

#define MEAN_ADVANCE 0.5f // About that of English text in DejaVu Sans.

void nd_typeface_open(stbtt_fontinfo *typeface) {
    (void)typeface;
}

float nd_typeface_advance(const stbtt_fontinfo *typeface, unsigned code) {
    (void)typeface;
    (void)code;
    return MEAN_ADVANCE;
}
