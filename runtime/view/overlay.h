// What an overlay holds, for the renderer.
#ifndef ND_OVERLAY_H
#define ND_OVERLAY_H

#include "array.h"
#include "nadir/view.h"

typedef struct nd_line {
    nd_point ends[2];
    nd_color color;
    bool see_through;
} nd_line;

typedef struct nd_stroke {
    float ends[4]; // x and y, twice.
    float width, alpha;
    nd_color color;
    uint32_t labels_before; // It is painted over those.
} nd_stroke;

typedef enum nd_label_kind {
    ND_LABEL_PLACED,
    ND_LABEL_STACKED,
    ND_LABEL_BAR,
    ND_LABEL_TAG,
    ND_LABEL_ALERT
} nd_label_kind;

typedef struct nd_label {
    nd_label_kind kind;
    uint32_t start; // In `characters`. A zero ends it.
    float x, y;
    float share;    // Of a bar.
    nd_point place; // Of a tag.
    nd_color color;
} nd_label;

struct nd_overlay {
    ND_ARRAY(nd_line) lines;
    ND_ARRAY(nd_stroke) strokes;
    ND_ARRAY(nd_label) labels;
    ND_ARRAY(char) characters;
    bool see_through;
};

#endif
