// Collects the lines, text and images to draw over a frame. Nothing here needs OpenGL.
#include "overlay.h"

#include "errors.h"
#include "hud_image.h"
#include "text_layout.h"

nd_overlay *nd_overlay_create(void) {
    nd_overlay *overlay = nd_allocate(sizeof *overlay);
    if (overlay) {
        nd_typeface_open(&overlay->typeface);
        overlay->alpha = 1;
    }
    return overlay;
}

void nd_overlay_destroy(nd_overlay *overlay) {
    if (overlay) {
        nd_overlay_clear(overlay);
        nd_free(&overlay->lines);
        nd_free(&overlay->items);
        nd_free(&overlay->characters);
        nd_free(&overlay->images);
        nd_deallocate(overlay);
    }
}

void nd_overlay_clear(nd_overlay *overlay) {
    while (overlay->images.count > 0) {
        nd_hud_image_release(overlay->images.items[--overlay->images.count]);
    }
    overlay->lines.count = overlay->items.count = overlay->characters.count = 0;
    overlay->see_through = false;
    overlay->alpha = 1;
}

void nd_overlay_set_alpha(nd_overlay *overlay, float alpha) {
    overlay->alpha = alpha;
}

static nd_rgba with_alpha(nd_color color, float alpha) {
    return (nd_rgba){color.red, color.green, color.blue, alpha};
}

void nd_overlay_see_through(nd_overlay *overlay, bool on) {
    overlay->see_through = on;
}

bool nd_overlay_line(nd_overlay *overlay, nd_point from, nd_point to, nd_color color) {
    if (!nd_reserve_more(&overlay->lines, 1)) {
        return false;
    }
    nd_push(&overlay->lines,
            ((nd_line){{from, to}, with_alpha(color, overlay->alpha), overlay->see_through}));
    return true;
}

static bool add_item(nd_overlay *overlay, nd_item item, const char *text) {
    size_t size = strlen(text) + 1;
    if (!nd_reserve_more(&overlay->items, 1) || !nd_reserve_more(&overlay->characters, size)) {
        return false;
    }
    item.text_offset = overlay->characters.count;
    memcpy(overlay->characters.items + item.text_offset, text, size);
    overlay->characters.count += (uint32_t)size;
    nd_push(&overlay->items, item);
    return true;
}

static nd_text_style plain(const nd_overlay *overlay, nd_color color) {
    return (nd_text_style){ND_DEFAULT_TEXT_SIZE, .color = with_alpha(color, overlay->alpha),
                           .shadow = true};
}

bool nd_overlay_stroke(nd_overlay *overlay, const float ends[4], float width, nd_color color,
                       float alpha) {
    nd_screen_box box = {ends[0], ends[1], ends[2] - ends[0], ends[3] - ends[1]};
    return add_item(overlay,
                    (nd_item){ND_ITEM_STROKE, .box = box, .style.color = with_alpha(color, alpha),
                              .thickness = width},
                    "");
}

bool nd_overlay_rect(nd_overlay *overlay, nd_screen_box box, float corner_radius, nd_rgba color) {
    return add_item(
        overlay,
        (nd_item){ND_ITEM_RECT, .box = box, .style.color = color, .corner_radius = corner_radius},
        "");
}

// Takes a reference to an image, unless the overlay has one already.
static bool keep_image(nd_overlay *overlay, nd_hud_image *image, nd_error *error) {
    int pixels = image->width * image->height;
    for (uint32_t i = 0; i < overlay->images.count; i++) {
        const nd_hud_image *kept = overlay->images.items[i];
        if (kept == image) {
            return true;
        }
        pixels += kept->width * kept->height;
    }
    if (overlay->images.count == ND_MAX_HUD_IMAGES || pixels > ND_MAX_HUD_PIXELS) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "one frame can show at most %d different images, of %d pixels in all",
                       ND_MAX_HUD_IMAGES, ND_MAX_HUD_PIXELS);
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the array's items are pointers.
    if (!nd_reserve_more(&overlay->images, 1)) {
        return nd_out_of_memory(error);
    }
    image->references++;
    nd_push(&overlay->images, image);
    return true;
}

bool nd_overlay_image(nd_overlay *overlay, nd_hud_image *image, nd_screen_box box, nd_rgba tint,
                      nd_error *error) {
    nd_item item = {ND_ITEM_IMAGE, .box = box, .style.color = tint, .image = image};
    return keep_image(overlay, image, error) &&
           (add_item(overlay, item, "") || nd_out_of_memory(error));
}

nd_screen_box nd_overlay_measure_text(const nd_overlay *overlay, const char *text,
                                      const nd_text_style *style) {
    return nd_measure_text(&overlay->typeface, text, style);
}

bool nd_overlay_styled_text(nd_overlay *overlay, const char *text, nd_screen_box box,
                            const nd_text_style *style) {
    return add_item(overlay, (nd_item){ND_ITEM_TEXT, .box = box, .style = *style}, text);
}

bool nd_overlay_text(nd_overlay *overlay, const char *text, float x, float y, nd_color color) {
    return add_item(overlay,
                    (nd_item){ND_ITEM_TEXT, .box = {x, y, 0, 0}, .style = plain(overlay, color)},
                    text);
}

bool nd_overlay_print(nd_overlay *overlay, const char *text, nd_color color) {
    return add_item(overlay, (nd_item){ND_ITEM_STACKED, .style = plain(overlay, color)}, text);
}

bool nd_overlay_bar(nd_overlay *overlay, const char *text, float share, nd_color color) {
    return add_item(overlay, (nd_item){ND_ITEM_BAR, .style = plain(overlay, color), .fill = share},
                    text);
}

bool nd_overlay_tag(nd_overlay *overlay, const char *text, nd_point place, nd_color color) {
    return add_item(overlay, (nd_item){ND_ITEM_TAG, .style = plain(overlay, color), .place = place},
                    text);
}

bool nd_overlay_alert(nd_overlay *overlay, const char *text) {
    return add_item(overlay, (nd_item){ND_ITEM_ALERT, .style.size = ND_DEFAULT_TEXT_SIZE}, text);
}
