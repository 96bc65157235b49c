// The contents of an overlay: lists of lines and text, which overlay_renderer.c draws.
#ifndef ND_OVERLAY_H
#define ND_OVERLAY_H

#include "array.h"
#include "nadir/view.h"

// A line between two points in the world.
typedef struct nd_line {
    nd_point ends[2];
    nd_color color;
    bool see_through; // Whether the line shows through bodies.
} nd_line;

// A thick line on the screen, in UI units.
typedef struct nd_stroke {
    float ends[4]; // x1, y1, x2, y2.
    float width, alpha;
    nd_color color;
    uint32_t labels_before; // The number of labels added earlier. The stroke is drawn over them.
} nd_stroke;

typedef enum nd_label_kind {
    ND_LABEL_PLACED,  // Text at a given position on the screen.
    ND_LABEL_STACKED, // The next row of the column at the top left.
    ND_LABEL_BAR,     // A row of that column, on a progress bar.
    ND_LABEL_TAG,     // Text above a point in the world.
    ND_LABEL_ALERT    // A message on a panel across the bottom.
} nd_label_kind;

// A piece of text on the screen.
typedef struct nd_label {
    nd_label_kind kind;
    uint32_t text_offset; // The offset of the zero-terminated text in the overlay's `characters`.
    float x, y;           // The text's top left corner, in UI units.
    float fill;           // How full a bar is, from 0 to 1.
    nd_point anchor;      // The point in the world that a tag is drawn above.
    nd_color color;
} nd_label;

struct nd_overlay {
    ND_ARRAY(nd_line) lines;
    ND_ARRAY(nd_stroke) strokes;
    ND_ARRAY(nd_label) labels;
    ND_ARRAY(char) characters;
    bool see_through; // The setting that new lines get.
};

#endif
