// Wraps text greedily: each line takes as many words as fit.
#include "text_layout.h"

#include <math.h>

#define REPLACEMENT_CHARACTER 0xfffd

unsigned nd_next_character(const char **text) {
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

nd_text_line nd_first_line(const stbtt_fontinfo *typeface, const char *text,
                           const nd_text_style *style) {
    nd_text_line line = {.end = text};
    nd_text_line at_space = {0}; // The line as it would be if broken at its last run of spaces.
    while (*line.end && *line.end != '\n') {
        const char *after = line.end;
        unsigned code = nd_next_character(&after);
        float width = line.width + style->size * nd_typeface_advance(typeface, code);
        if (code == ' ') {
            at_space = at_space.next == line.end ? at_space : line;
            at_space.next = after;
        } else if (style->wrap_width > 0 && width > style->wrap_width && line.end > text) {
            line.next = line.end;
            return at_space.next && at_space.end > text ? at_space : line;
        }
        line.end = after;
        line.width = width;
    }
    line.next = *line.end ? line.end + 1 : NULL;
    return line;
}

nd_screen_box nd_measure_text(const stbtt_fontinfo *typeface, const char *text,
                              const nd_text_style *style) {
    nd_screen_box box = {.height = style->size};
    while (text) {
        nd_text_line line = nd_first_line(typeface, text, style);
        box.width = fmaxf(box.width, line.width);
        box.height += line.next ? ND_LINE_SPACING * style->size : 0;
        text = line.next;
    }
    return box;
}
