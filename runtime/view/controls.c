// Looks up controls by their GLFW codes, and converts GLFW's gamepad state to control values.
#include "controls.h"

#include "control_table.h"

#include <math.h>

#define COUNT(list) ((int)(sizeof(list) / sizeof *(list)))

typedef struct control {
    const char *name;
    int code;
} control;

#define ROW(...) {__VA_ARGS__},

static const control keys[] = {ND_EACH_KEY(ROW)};

static const control mouse_buttons[] = {ND_EACH_MOUSE_BUTTON(ROW)};

typedef enum gamepad_control_kind {
    BUTTON,
    STICK_X,
    STICK_Y,
    TRIGGER
} gamepad_control_kind;

static const struct {
    const char *name;
    gamepad_control_kind kind;
    int code;
} gamepad_controls[ND_GAMEPAD_CONTROL_COUNT] = {ND_EACH_PAD_CONTROL(ROW)};

static const char *find_name(const control *list, int count, int code) {
    for (int i = 0; i < count; i++) {
        if (list[i].code == code) {
            return list[i].name;
        }
    }
    return NULL;
}

const char *nd_key_name(int code) {
    return find_name(keys, COUNT(keys), code);
}

const char *nd_mouse_button_name(int code) {
    return find_name(mouse_buttons, COUNT(mouse_buttons), code);
}

// Converts one control to Nadir's range. In GLFW, a stick's Y is positive downward, a trigger runs
// from -1 to 1, and a trigger that the gamepad does not have reads exactly 0.
static float control_value(const GLFWgamepadstate *state, gamepad_control_kind kind, int code) {
    switch (kind) {
    case BUTTON:
        return state->buttons[code] == GLFW_PRESS ? 1 : 0;
    case STICK_X:
        return state->axes[code];
    case STICK_Y:
        return -state->axes[code];
    default:
        return state->axes[code] == 0 ? 0 : (state->axes[code] + 1) / 2;
    }
}

void nd_gamepad_merge(nd_gamepad *pad, const GLFWgamepadstate *state) {
    for (int i = 0; i < ND_GAMEPAD_CONTROL_COUNT; i++) {
        float value = control_value(state, gamepad_controls[i].kind, gamepad_controls[i].code);
        pad->values[i] = fabsf(value) > fabsf(pad->values[i]) ? value : pad->values[i];
    }
}

void nd_gamepad_report(const nd_gamepad *before, const nd_gamepad *now, nd_control_handler *handler,
                       void *context) {
    for (int i = 0; i < ND_GAMEPAD_CONTROL_COUNT; i++) {
        if (now->values[i] != before->values[i]) {
            handler(context, gamepad_controls[i].name, now->values[i]);
        }
    }
}
