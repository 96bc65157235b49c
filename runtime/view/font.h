// The font, and an atlas of the glyphs that have been asked for.
#ifndef ND_FONT_H
#define ND_FONT_H

#include "nadir/error.h"

#define ND_FONT_SIZE 19 // In units of an overlay.

typedef struct nd_font nd_font;

// The boxes are left, top, right and bottom.
typedef struct nd_glyph {
    unsigned code;
    float advance;  // In units of an overlay.
    float box[4];   // In pixels, from its start on the baseline.
    float atlas[4]; // In texture coordinates.
} nd_glyph;

// Its texture goes with the OpenGL context.
nd_font *nd_font_open(nd_error *error);
void nd_font_close(nd_font *font);

// Glyphs from before this call may no longer hold. `scale` is in pixels to a unit.
void nd_font_begin_frame(nd_font *font, float scale);

// Reads one character of UTF-8. A byte that is not UTF-8 gives the replacement character, and a
// character that the font lacks gives a box.
nd_glyph nd_next_glyph(nd_font *font, const char **text);

void nd_font_bind(const nd_font *font);

#endif
