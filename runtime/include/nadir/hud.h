// Text of any size, rectangles and images, for the overlays of nadir/view.h. Nothing here needs a
// view. Whatever is added to an overlay is drawn over all that was added before it.
#ifndef NADIR_HUD_H
#define NADIR_HUD_H

#include "nadir/view.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The size of text that is given none, in UI units. A size is from ascender to descender.
#define ND_DEFAULT_TEXT_SIZE 19
#define ND_MAX_TEXT_SIZE 2000

// The largest width or height of an image, in pixels, and the largest file, in bytes.
#define ND_MAX_HUD_IMAGE_SIDE 4096
#define ND_MAX_HUD_IMAGE_BYTES (64 << 20)
// The most different images that one overlay can show, and the most pixels that they can have.
#define ND_MAX_HUD_IMAGES 256
#define ND_MAX_HUD_PIXELS (64 << 20)

// A rectangle on the screen, in UI units. `x` and `y` are its top left corner.
typedef struct nd_screen_box {
    float x, y, width, height;
} nd_screen_box;

typedef struct nd_text_style {
    float size;       // Above 0, and at most ND_MAX_TEXT_SIZE.
    float wrap_width; // A longer line is broken, at a space if it has one. 0 breaks none.
    float align;      // Where each line lies in the text's box: 0 is left, 0.5 centre and 1 right.
    nd_rgba color;
    bool shadow; // Whether a dark copy lies under the text, to set it off from the background.
} nd_text_style;

// An image file's contents. They are decoded only when a view first draws them.
typedef struct nd_hud_image nd_hud_image;

// Copies a PNG or JPEG file, and reads its header. `name` is for the message that a view shows if
// the pixels turn out to be damaged. The image starts with one reference.
nd_hud_image *nd_hud_image_create(const char *name, const void *bytes, size_t size,
                                  nd_error *error);
void nd_hud_image_release(nd_hud_image *image);
// Returns a box at 0, 0 with the image's size in pixels.
nd_screen_box nd_hud_image_box(const nd_hud_image *image);

// Sets the alpha of the lines, text, bars and tags that the functions of nadir/view.h add after
// this call. nd_overlay_clear sets it to 1.
void nd_overlay_set_alpha(nd_overlay *overlay, float alpha);

// Returns a box at 0, 0 that just holds some UTF-8 text.
nd_screen_box nd_overlay_measure_text(const nd_overlay *overlay, const char *text,
                                      const nd_text_style *style);

// These two fail only if there is no memory. The box of text is the measured one, moved into place.
bool nd_overlay_styled_text(nd_overlay *overlay, const char *text, nd_screen_box box,
                            const nd_text_style *style);
bool nd_overlay_rect(nd_overlay *overlay, nd_screen_box box, float corner_radius, nd_rgba color);

// Adds an image, stretched over a box and multiplied by `tint`. The overlay keeps a reference until
// it is cleared.
bool nd_overlay_image(nd_overlay *overlay, nd_hud_image *image, nd_screen_box box, nd_rgba tint,
                      nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
