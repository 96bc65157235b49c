// Drawing a world, in a window or off screen with no display. A view never changes the world.
//
// This is a separate library from libnadir. Use only one view at a time, from the main thread.
//
// Positions and sizes on the screen are in UI units, from the top left corner. One UI unit is
// `ui_scale` pixels.
#ifndef NADIR_VIEW_H
#define NADIR_VIEW_H

#include "nadir/body.h"
#include "nadir/world.h"

#ifdef __cplusplus
extern "C" {
#endif

// The most viewports that a frame can be split into.
#define ND_MAX_VIEWPORTS 4

typedef struct nd_view nd_view;
typedef struct nd_model nd_model; // See nadir/model.h.

// An sRGB colour with an opacity. Each part is from 0 to 1.
typedef struct nd_rgba {
    float red, green, blue, alpha;
} nd_rgba;

// Lines and text to draw over one frame.
typedef struct nd_overlay nd_overlay;

typedef struct nd_view_def {
    int width, height; // In pixels. With `ui_scale` 0, a window is enlarged by the display's scale.
    const char *title; // The window's title. If it is NULL, the view draws off screen instead.
    const char *shader_folder;
    float ui_scale; // Pixels per UI unit. 0 uses the display's scale, or 1 off screen.
} nd_view_def;

// A blob shadow: a soft round shadow, separate from the sun's, that shows where something would
// land.
typedef struct nd_drop_shadow {
    nd_point spot; // The shadow's centre, on the ground.
    nd_vec3 up;    // The offset from `spot` to the caster. Nothing above that is darkened.
    float radius;  // In metres. 0 turns the shadow off.
} nd_drop_shadow;

// One copy of a model in a frame. A point of a node is transformed by the node's matrix, then by
// `scale`, and then by `pose`.
typedef struct nd_model_instance {
    const nd_model *model;
    nd_pose pose;
    nd_vec3 scale;
    // Multiplies the colour of every material. With an alpha below 1, only the instance's nearest
    // surface is drawn, so that its insides do not show.
    nd_rgba tint;
    // For each of the model's nodes, 16 floats: the column-major matrix from the node's space to
    // the model's, with its parents' included. NULL gives the rest pose.
    const float *node_matrices;
    // As many numbers as nd_model.weights has, in the same order. NULL gives those.
    const float *morph_weights;
    nd_body body;   // The body whose shape is not drawn, as this takes its place. May be all zeros.
    bool no_shadow; // Whether the sun shines through the instance.
    // The range of nodes to draw. A count of 0 means all from `first_node` on. Whatever the range,
    // `node_matrices` and `morph_weights` are laid out for the whole model.
    uint32_t first_node, node_count;
    // One more than the index of the only material that `tint` colours, or 0 for all of them. The
    // tint's alpha applies to all either way.
    uint32_t tinted_material;
} nd_model_instance;

// One player's part of a split screen. The other fields are as in nd_frame.
typedef struct nd_frame_viewport {
    float x, y, width, height; // As fractions of the view's size, from its top left corner.
    nd_pose camera;
    float fov_deg;
    const nd_overlay *overlay; // Its positions are from the viewport's own top left corner.
    nd_drop_shadow shadow;
    nd_body viewer;
} nd_frame_viewport;

// Everything that is needed to draw one frame.
typedef struct nd_frame {
    const nd_world *world;
    float blend;    // Interpolates between the last two ticks, as in nd_body_get_blended_pose.
    nd_pose camera; // The camera looks along its local -Z axis.
    float fov_deg;  // The vertical field of view, in degrees, from 1 to 179.
    const nd_overlay *overlay; // May be NULL.
    bool stars;                // Draws a starry sky with no fog, in place of the daytime sky.
    nd_drop_shadow shadow;
    const nd_model_instance *models;
    uint32_t model_count;
    // A body that a first-person camera is inside, or all zeros. Its model casts only a shadow.
    nd_body viewer;
    // With any viewports, the world is drawn once in each, and what they leave uncovered is black.
    // `camera`, `fov_deg`, `shadow` and `viewer` are then unused. The lines and the tags of
    // `overlay` appear in every viewport, and the rest of it is drawn over the whole view.
    const nd_frame_viewport *viewports;
    uint32_t viewport_count; // At most ND_MAX_VIEWPORTS.
} nd_frame;

typedef struct nd_view_info {
    float width, height; // The view's size in UI units, or 0 while the window is minimised.
    double refresh_rate; // The fastest display's refresh rate in Hz, or 0 if it is unknown.
    int draw_calls;      // The number of draw calls in the last frame.
    double own_seconds;  // The time spent preparing the last frame, outside its render passes.
    float alert_height;  // The height that alerts covered in the last frame, in UI units.
    // Why a model's texture is drawn in magenta, or NULL. The text lasts until the next frame.
    const char *warning;
    int textures; // The number of models' textures that are on the GPU.
} nd_view_info;

// Receives one input event. `control` is one of the names from nd_control_name. The value of a key,
// button or trigger is from 0 to 1, and that of a stick is from -1 to 1. The mouse reports the
// pixels that it moved, and its wheel reports notches. Right and up are positive.
//
// Three more names are for the program's own interface. "pointer_x" and "pointer_y" are the
// cursor's position in UI units, while the mouse is not captured. "typed" is text input, as a
// Unicode code point, or 8 for a backspace. For "escape", see nd_view_bind_escape.
typedef void nd_control_handler(void *context, const char *control, float value);

typedef enum nd_gamepad_event_type {
    ND_GAMEPAD_CONNECTED,
    ND_GAMEPAD_DISCONNECTED, // Its controls have been reported as back at rest.
    ND_GAMEPAD_CONTROL       // A button or an axis has moved.
} nd_gamepad_event_type;

// A change in one gamepad. The strings last until the handler returns.
typedef struct nd_gamepad_event {
    nd_gamepad_event_type type;
    int slot; // From 0 to 15. It identifies the gamepad for as long as that stays connected.

    // For ND_GAMEPAD_CONNECTED:
    const char *name;
    const char *guid; // Identifies the model in a mapping.
    bool has_mapping; // With no mapping, it reports no controls. Once it has one, it connects anew.

    // For ND_GAMEPAD_CONTROL, as for an nd_control_handler:
    const char *control;
    float value;
} nd_gamepad_event;

typedef void nd_gamepad_handler(void *context, const nd_gamepad_event *event);

nd_view *nd_view_open(const nd_view_def *def, nd_error *error);
void nd_view_close(nd_view *view);

// Reports each change of a control since the last call, in order, so that no tap is lost.
// Returns false once the user has closed the window.
bool nd_view_poll(nd_view *view, nd_control_handler *handler, void *context);

// By default, nd_view_poll merges all the gamepads into one. After this call it tells them apart,
// and reports them only to `handler`, with its own `context`. The next poll reports those that are
// already connected. NULL restores the default.
void nd_view_set_gamepad_handler(nd_view *view, nd_gamepad_handler *handler);

// Adds gamepad mappings, one to a line, in the format of SDL's gamecontrollerdb.txt. A line that is
// malformed, or is for another platform, is skipped.
void nd_view_add_gamepad_mappings(nd_view *view, const char *text);

// Allows or forbids mouse capture. While it is allowed, a click captures the mouse and hides the
// cursor, until Escape is pressed or the window loses focus. "mouse_x" and "mouse_y" are reported
// only while the mouse is captured.
void nd_view_want_mouse(nd_view *view, bool wanted);
// While Escape is bound, each of its presses and releases is reported, as for any key. Otherwise,
// which is the default, only a press is reported, and only if it did not release the mouse.
void nd_view_bind_escape(nd_view *view, bool bound);
void nd_view_toggle_full_screen(nd_view *view);
void nd_view_set_title(nd_view *view, const char *title);

nd_view_info nd_view_describe(const nd_view *view);

// Recompiles the shaders from their files. If any of them fails, all the old ones stay in use.
bool nd_view_reload_shaders(nd_view *view, nd_error *error);

// Draws a frame. In a window, this also presents the frame, which may wait for vsync.
bool nd_view_draw(nd_view *view, const nd_frame *frame, nd_error *error);

// Writes the last frame as a PNG.
bool nd_view_save(nd_view *view, const char *path, nd_error *error);

// Returns the name of the control at `index`, counting from 0, or NULL past the last. A key is
// named by its position on a US keyboard, and a gamepad button by its position on an Xbox pad.
const char *nd_control_name(int index);

// The overlay functions need no view. Those that return bool fail only if there is no memory.

nd_overlay *nd_overlay_create(void);
void nd_overlay_destroy(nd_overlay *overlay);
void nd_overlay_clear(nd_overlay *overlay);
// Adds a line between two points in the world.
bool nd_overlay_line(nd_overlay *overlay, nd_point from, nd_point to, nd_color color);
// Sets whether lines added after this call show through bodies. nd_overlay_clear turns it off.
void nd_overlay_see_through(nd_overlay *overlay, bool on);
// Adds a thick line on the screen, over any text added before it. `ends` is x1, y1, x2, y2.
bool nd_overlay_stroke(nd_overlay *overlay, const float ends[4], float width, nd_color color,
                       float alpha);
// Adds UTF-8 text with its top left corner at `x`, `y`.
bool nd_overlay_text(nd_overlay *overlay, const char *text, float x, float y, nd_color color);
// Adds text to the column at the top left of the screen, below the rows that are there already.
bool nd_overlay_print(nd_overlay *overlay, const char *text, nd_color color);
// Adds a labelled progress bar to the column at the top left. `share` is how full, from 0 to 1.
bool nd_overlay_bar(nd_overlay *overlay, const char *text, float share, nd_color color);
// Adds text that is centred above a point in the world. Bodies do not hide it.
bool nd_overlay_tag(nd_overlay *overlay, const char *text, nd_point place, nd_color color);
// Adds an important message, on a red panel across the bottom of the screen.
bool nd_overlay_alert(nd_overlay *overlay, const char *text);

#ifdef __cplusplus
}
#endif

#endif
