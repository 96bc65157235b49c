// The font for text on screen, with a texture atlas that caches the glyphs in use.
#ifndef ND_FONT_H
#define ND_FONT_H

#include "nadir/error.h"

#define ND_FONT_SIZE 19 // The height from ascender to descender, in UI units.

typedef struct nd_font nd_font;

// One character's metrics and place in the atlas. Each rectangle is left, top, right and bottom.
typedef struct nd_glyph {
    unsigned code;  // The Unicode code point.
    float advance;  // How far the glyph moves the pen, in UI units.
    float box[4];   // The rectangle to draw, in pixels from the pen's position on the baseline.
    float atlas[4]; // The glyph's rectangle in the atlas, in texture coordinates.
} nd_glyph;

// Needs a current OpenGL context. The atlas texture is freed with that context, not by
// nd_font_close().
nd_font *nd_font_open(nd_error *error);
void nd_font_close(nd_font *font);

// Empties the atlas if it is full or if `scale` (pixels per UI unit) has changed. Glyphs that were
// returned before this call may then be invalid.
void nd_font_begin_frame(nd_font *font, float scale);

// Returns the glyph for the next UTF-8 character, and advances `text` past it. Invalid UTF-8 gives
// the replacement character, and a character that the font lacks gives a box.
nd_glyph nd_font_next_glyph(nd_font *font, const char **text);

// Binds the atlas as the current 2D texture.
void nd_font_bind(const nd_font *font);

#endif
