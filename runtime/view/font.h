// A texture atlas that caches the font's glyphs, each at the sizes at which it is drawn.
#ifndef ND_FONT_H
#define ND_FONT_H

#include <glad/gl.h>
#include <stdbool.h>

// The largest size at which a glyph is rasterised, in pixels. Larger text is magnified.
#define ND_MAX_RASTER_SIZE 512

typedef struct nd_font nd_font;

// One character's picture. Each rectangle is left, top, right and bottom.
typedef struct nd_glyph {
    float box[4];   // The rectangle to draw, in pixels from the pen's position on the baseline.
    float atlas[4]; // The glyph's rectangle in the atlas, in texture coordinates.
} nd_glyph;

// Needs a current OpenGL context. The atlas texture is freed with that context, not by
// nd_font_close(). Returns NULL if there is no memory.
nd_font *nd_font_open(void);
void nd_font_close(nd_font *font);

// Returns the glyph of a Unicode code point, at a size in pixels. A character that the font lacks
// gives a box. If the atlas has no room, the glyph is blank.
nd_glyph nd_font_glyph(nd_font *font, unsigned code, float size);

// If the atlas has run out of room, empties it and returns true. Earlier glyphs are then invalid.
bool nd_font_empty_if_full(nd_font *font);

GLuint nd_font_atlas(const nd_font *font);

#endif
