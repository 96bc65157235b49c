// Showing a world: in a window, or off screen with no display. A view only reads the world.
//
// This is a library of its own, beside libnadir. Use one view at a time, from the main thread.
#ifndef NADIR_VIEW_H
#define NADIR_VIEW_H

#include "nadir/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nd_view nd_view;

// Lines and text to draw over one frame.
typedef struct nd_overlay nd_overlay;

typedef struct nd_view_def {
    int width, height;
    const char *title; // Of the window. NULL draws off screen instead.
    const char *shader_folder;
    float ui_scale; // Pixels to a unit of an overlay. 0 takes the display's, or 1 off screen.
} nd_view_def;

// A soft round shadow, apart from the sun's, that shows where something would land.
typedef struct nd_drop_shadow {
    nd_point spot; // On the ground.
    nd_vec3 up;    // From there to what casts it. Nothing higher is darkened.
    float radius;  // 0 for no shadow.
} nd_drop_shadow;

typedef struct nd_frame {
    const nd_world *world;
    float blend;    // Between the last two ticks, as for nd_body_get_blended_pose.
    nd_pose camera; // It looks along its -Z.
    float fov_deg;  // From the top of the picture to the bottom.
    const nd_overlay *overlay;
    bool stars; // In place of the day sky and its haze.
    nd_drop_shadow shadow;
} nd_frame;

typedef struct nd_view_info {
    float width, height; // In units of an overlay. 0 while the window is minimised.
    double refresh_rate; // Of the fastest display, in Hz. 0 if that is not known.
    int draw_calls;      // In the last frame.
    double own_seconds;  // That the last frame took, apart from OpenGL's drawing and waiting.
    float alert_height;  // That alerts covered in the last frame, in units of an overlay.
} nd_view_info;

// `control` is one of the names from nd_control_name. Keys, buttons and triggers run from 0 to 1,
// and sticks from -1 to 1. The mouse gives pixels moved, and its wheel notches. Right and up are
// positive.
//
// There are four more, for a program's own use: "escape"; "pointer_x" and "pointer_y", the place of
// a free mouse in units of an overlay; and "typed", a Unicode character, or 8 for a backspace.
typedef void nd_control_handler(void *context, const char *control, float value);

nd_view *nd_view_open(const nd_view_def *def, nd_error *error);
void nd_view_close(nd_view *view);

// Reports each change of a control since the last call, in order, so that no tap is lost.
// Returns false once the user has closed the window.
bool nd_view_poll(nd_view *view, nd_control_handler *handler, void *context);

// While the mouse is wanted, a click takes it and hides the cursor, until Escape or a loss of
// focus. Its movement is reported only then.
void nd_view_want_mouse(nd_view *view, bool wanted);
void nd_view_toggle_full_screen(nd_view *view);
void nd_view_set_title(nd_view *view, const char *title);

nd_view_info nd_view_describe(const nd_view *view);

// Builds the shaders afresh from their files. If any fails, all stay as they were.
bool nd_view_reload_shaders(nd_view *view, nd_error *error);

// In a window, also shows the frame, which may wait for the display.
bool nd_view_draw(nd_view *view, const nd_frame *frame, nd_error *error);

// Writes the last frame as a PNG.
bool nd_view_save(nd_view *view, const char *path, nd_error *error);

// The controls, from 0 until NULL. A key is named by its place on a US keyboard, and a gamepad's
// button by its place on an Xbox pad.
const char *nd_control_name(int index);

// Places on the picture are in units of `ui_scale` pixels, from its top left corner. Those that
// return bool fail only for lack of memory.
nd_overlay *nd_overlay_create(void);
void nd_overlay_destroy(nd_overlay *overlay);
void nd_overlay_clear(nd_overlay *overlay);
bool nd_overlay_line(nd_overlay *overlay, nd_point from, nd_point to, nd_color color);
// Whether the lines that follow are seen through bodies. Clearing turns that off.
void nd_overlay_see_through(nd_overlay *overlay, bool on);
// A strip of colour, over the text that is there already.
bool nd_overlay_stroke(nd_overlay *overlay, const float ends[4], float width, nd_color color,
                       float alpha);
// UTF-8, by its top left corner.
bool nd_overlay_text(nd_overlay *overlay, const char *text, float x, float y, nd_color color);
// The same, in a column at the top left, under the text that is there already.
bool nd_overlay_print(nd_overlay *overlay, const char *text, nd_color color);
// The same, on a bar that is filled by `share`, from 0 to 1.
bool nd_overlay_bar(nd_overlay *overlay, const char *text, float share, nd_color color);
// Text that is centred over a place in the world. Nothing hides it.
bool nd_overlay_tag(nd_overlay *overlay, const char *text, nd_point place, nd_color color);
// A message that must not be missed, on a panel across the bottom.
bool nd_overlay_alert(nd_overlay *overlay, const char *text);

#ifdef __cplusplus
}
#endif

#endif
