// A window with an OpenGL 3.3 context and input devices, through GLFW.
#ifndef ND_WINDOW_H
#define ND_WINDOW_H

#include "nadir/view.h"

typedef struct nd_window nd_window;

// Opens a window, makes its context current, and loads OpenGL's functions. Returns NULL on failure.
nd_window *nd_window_open(const nd_view_def *def, nd_error *error);
void nd_window_close(nd_window *window);

// These five implement the nd_view functions of the same names, which nadir/view.h describes.
bool nd_window_poll(nd_window *window, nd_control_handler *handler, void *context);
void nd_window_set_gamepad_handler(nd_window *window, nd_gamepad_handler *handler);
void nd_window_want_mouse(nd_window *window, bool wanted);
void nd_window_bind_escape(nd_window *window, bool bound);
void nd_window_toggle_full_screen(nd_window *window);
void nd_window_set_title(nd_window *window, const char *title);

// Gets the framebuffer's size in pixels, which is 0 while the window is minimised.
void nd_window_size(nd_window *window, int *width, int *height);
// Returns the number of pixels per UI unit.
float nd_window_scale(nd_window *window);
// Returns the refresh rate of the fastest display when the window opened, in Hz, or 0 if unknown.
double nd_window_refresh_rate(const nd_window *window);
// Presents the frame, which may wait for vsync.
void nd_window_swap(nd_window *window);

#endif
