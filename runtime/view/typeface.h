// The font that is compiled into the program, and the widths of its characters. Nothing here needs
// OpenGL.
#ifndef ND_TYPEFACE_H
#define ND_TYPEFACE_H

#include <stb_truetype.h>

// Finds the font's tables, which takes no memory and almost no time.
void nd_typeface_open(stbtt_fontinfo *typeface);

// Returns how far a Unicode code point moves the pen, in text of size 1.
float nd_typeface_advance(const stbtt_fontinfo *typeface, unsigned code);

#endif
