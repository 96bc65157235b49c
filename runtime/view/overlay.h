// The contents of an overlay: lines in the world and items on the screen, which overlay_renderer.c
// draws.
#ifndef ND_OVERLAY_H
#define ND_OVERLAY_H

#include "array.h"
#include "nadir/hud.h"
#include "typeface.h"

// A line between two points in the world.
typedef struct nd_line {
    nd_point ends[2];
    nd_rgba color;
    bool see_through; // Whether the line shows through bodies.
} nd_line;

typedef enum nd_item_kind {
    ND_ITEM_STROKE, // A thick line, from the top left corner of `box` to the opposite one.
    ND_ITEM_RECT,
    ND_ITEM_IMAGE,
    ND_ITEM_TEXT,    // Text in `box`.
    ND_ITEM_STACKED, // The next row of the column of text at the top left.
    ND_ITEM_BAR,     // A row of that column, on a progress bar.
    ND_ITEM_TAG,     // Text above a point in the world.
    ND_ITEM_ALERT    // A message on a panel across the bottom.
} nd_item_kind;

// Something to draw on the screen.
typedef struct nd_item {
    nd_item_kind kind;
    uint32_t text_offset; // The offset of the zero-terminated text in the overlay's `characters`.
    nd_screen_box box;
    nd_text_style style; // Its `color` is that of every kind of item.
    union {
        float thickness;     // Of a stroke.
        float corner_radius; // Of a rectangle.
        float fill;          // How full a bar is, from 0 to 1.
        nd_point place;      // The point that a tag is drawn above.
        nd_hud_image *image;
    };
} nd_item;

struct nd_overlay {
    ND_ARRAY(nd_line) lines;
    ND_ARRAY(nd_item) items;
    ND_ARRAY(char) characters;
    ND_ARRAY(nd_hud_image *) images; // Each image that the items show, once, with a reference.
    stbtt_fontinfo typeface;
    bool see_through; // The setting that new lines get.
    float alpha;      // What is added to a colour that is given without one.
};

#endif
