// Polls the gamepads through GLFW, and reports what has changed.
#ifndef ND_GAMEPADS_H
#define ND_GAMEPADS_H

#include "controls.h"
#include "shared_library.h"

#define ND_GUID_SIZE 33 // 32 hexadecimal digits, and a terminator.

// What one of GLFW's joystick slots held at the last poll.
typedef struct nd_gamepad_slot {
    char guid[ND_GUID_SIZE]; // Empty if nothing is connected.
    bool has_mapping;
    nd_gamepad state;
} nd_gamepad_slot;

// The gamepads at the last poll. It starts as all zeros.
typedef struct nd_gamepads {
    nd_gamepad_slot slots[GLFW_JOYSTICK_LAST + 1];
    nd_gamepad merged;           // All of them as one.
    nd_gamepad_handler *handler; // As given to nd_view_set_gamepad_handler().
} nd_gamepads;

// Finds GLFW's joystick functions in the library `file`. Call this before the functions below,
// which also need GLFW to be initialised.
bool nd_gamepads_load(const char *file, nd_load_error *error);

// Reports each change since the last poll to `gamepads->handler` or, if there is none, reports the
// merged controls to `handler`. Unless `is_focused`, every control reads as being at rest.
void nd_gamepads_poll(nd_gamepads *gamepads, bool is_focused, nd_control_handler *handler,
                      void *context);

// Implements nd_view_add_gamepad_mappings().
void nd_gamepads_add_mappings(const char *text);

#endif
