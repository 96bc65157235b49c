// The names of keys, buttons and axes, and GLFW's codes for them. Nothing here touches a device.
#ifndef ND_CONTROLS_H
#define ND_CONTROLS_H

#include "nadir/view.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define ND_PAD_CONTROLS 20

// The values of a gamepad's buttons and axes. All zero is a pad at rest, or none.
typedef struct nd_pad {
    float values[ND_PAD_CONTROLS];
} nd_pad;

// NULL for one that has no name.
const char *nd_key_name(int code);
const char *nd_mouse_button_name(int code);

// Several pads act as one: each control takes the value that is furthest from rest.
void nd_pad_merge(nd_pad *pad, const GLFWgamepadstate *state);
// Reports the controls that differ.
void nd_pad_report(const nd_pad *before, const nd_pad *now, nd_control_handler *handler,
                   void *context);

#endif
