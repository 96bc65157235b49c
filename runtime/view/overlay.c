// Collects the lines and text to draw over a frame. Nothing here needs OpenGL.
#include "overlay.h"

nd_overlay *nd_overlay_create(void) {
    return nd_allocate(sizeof(nd_overlay));
}

void nd_overlay_destroy(nd_overlay *overlay) {
    if (overlay) {
        nd_free(&overlay->lines);
        nd_free(&overlay->strokes);
        nd_free(&overlay->labels);
        nd_free(&overlay->characters);
        nd_deallocate(overlay);
    }
}

void nd_overlay_clear(nd_overlay *overlay) {
    overlay->lines.count = overlay->strokes.count = overlay->labels.count =
        overlay->characters.count = 0;
    overlay->see_through = false;
}

void nd_overlay_see_through(nd_overlay *overlay, bool on) {
    overlay->see_through = on;
}

bool nd_overlay_line(nd_overlay *overlay, nd_point from, nd_point to, nd_color color) {
    if (!nd_reserve_more(&overlay->lines, 1)) {
        return false;
    }
    nd_push(&overlay->lines, ((nd_line){{from, to}, color, overlay->see_through}));
    return true;
}

bool nd_overlay_stroke(nd_overlay *overlay, const float ends[4], float width, nd_color color,
                       float alpha) {
    if (!nd_reserve_more(&overlay->strokes, 1)) {
        return false;
    }
    nd_push(&overlay->strokes,
            ((nd_stroke){
                {ends[0], ends[1], ends[2], ends[3]}, width, alpha, color, overlay->labels.count}));
    return true;
}

static bool add_label(nd_overlay *overlay, nd_label label, const char *text) {
    size_t size = strlen(text) + 1;
    if (!nd_reserve_more(&overlay->labels, 1) || !nd_reserve_more(&overlay->characters, size)) {
        return false;
    }
    label.text_offset = overlay->characters.count;
    memcpy(overlay->characters.items + label.text_offset, text, size);
    overlay->characters.count += (uint32_t)size;
    nd_push(&overlay->labels, label);
    return true;
}

bool nd_overlay_text(nd_overlay *overlay, const char *text, float x, float y, nd_color color) {
    return add_label(overlay, (nd_label){ND_LABEL_PLACED, .x = x, .y = y, .color = color}, text);
}

bool nd_overlay_print(nd_overlay *overlay, const char *text, nd_color color) {
    return add_label(overlay, (nd_label){ND_LABEL_STACKED, .color = color}, text);
}

bool nd_overlay_bar(nd_overlay *overlay, const char *text, float share, nd_color color) {
    return add_label(overlay, (nd_label){ND_LABEL_BAR, .fill = share, .color = color}, text);
}

bool nd_overlay_tag(nd_overlay *overlay, const char *text, nd_point place, nd_color color) {
    return add_label(overlay, (nd_label){ND_LABEL_TAG, .anchor = place, .color = color}, text);
}

bool nd_overlay_alert(nd_overlay *overlay, const char *text) {
    return add_label(overlay, (nd_label){ND_LABEL_ALERT, .color = {1, 1, 1}}, text);
}
