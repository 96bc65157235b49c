// Translates GLFW's keys, buttons and axes into named controls. Nothing here reads a device.
#ifndef ND_CONTROLS_H
#define ND_CONTROLS_H

#include "nadir/view.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define ND_GAMEPAD_CONTROL_COUNT 20

// The values of a gamepad's buttons and axes, in the order of ND_EACH_PAD_CONTROL. They are all
// zero if the gamepad is at rest or not connected.
typedef struct nd_gamepad {
    float values[ND_GAMEPAD_CONTROL_COUNT];
} nd_gamepad;

// These return the control name for a GLFW key or mouse button, or NULL if it has none.
const char *nd_key_name(int code);
const char *nd_mouse_button_name(int code);

// Merges one device's state into `pad`, so that several gamepads act as one. Each control keeps the
// value that is furthest from rest.
void nd_gamepad_merge(nd_gamepad *pad, const GLFWgamepadstate *state);
// Calls `handler` for each control whose value differs between `before` and `now`.
void nd_gamepad_report(const nd_gamepad *before, const nd_gamepad *now, nd_control_handler *handler,
                       void *context);

#endif
