// Breaks UTF-8 text into lines and measures it. Scripts and the renderer share this, so they agree.
#ifndef ND_TEXT_LAYOUT_H
#define ND_TEXT_LAYOUT_H

#include "nadir/hud.h"
#include "typeface.h"

// From one line of text to the next, as a multiple of the text's size.
#define ND_LINE_SPACING (23.0f / ND_DEFAULT_TEXT_SIZE)

typedef struct nd_text_line {
    const char *end;  // Just past the line's last character.
    const char *next; // The start of the following line, or NULL if there is none.
    float width;
} nd_text_line;

// Decodes one character, and advances `text` past it. Invalid UTF-8 gives the replacement
// character, and a control character gives a space.
unsigned nd_next_character(const char **text);

// Returns the first line of `text`. It has at least one character, unless it is a blank line.
nd_text_line nd_first_line(const stbtt_fontinfo *typeface, const char *text,
                           const nd_text_style *style);

// Returns a box at 0, 0 that just holds the text.
nd_screen_box nd_measure_text(const stbtt_fontinfo *typeface, const char *text,
                              const nd_text_style *style);

#endif
