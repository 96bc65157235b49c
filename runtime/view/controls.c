// Finding a control by GLFW's code, and a gamepad's state in terms of controls.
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

typedef enum pad_kind {
    BUTTON,
    ACROSS,
    ALONG,
    TRIGGER
} pad_kind;

static const struct {
    const char *name;
    pad_kind kind;
    int code;
} pad_controls[ND_PAD_CONTROLS] = {ND_EACH_PAD_CONTROL(ROW)};

static const char *name_in(const control *list, int count, int code) {
    for (int i = 0; i < count; i++) {
        if (list[i].code == code) {
            return list[i].name;
        }
    }
    return NULL;
}

const char *nd_key_name(int code) {
    return name_in(keys, COUNT(keys), code);
}

const char *nd_mouse_button_name(int code) {
    return name_in(mouse_buttons, COUNT(mouse_buttons), code);
}

// GLFW's sticks are positive downward. Its triggers run from -1 to 1, and one that the pad lacks
// reads exactly 0.
static float pad_value(const GLFWgamepadstate *state, pad_kind kind, int code) {
    switch (kind) {
    case BUTTON:
        return state->buttons[code] == GLFW_PRESS ? 1 : 0;
    case ACROSS:
        return state->axes[code];
    case ALONG:
        return -state->axes[code];
    default:
        return state->axes[code] == 0 ? 0 : (state->axes[code] + 1) / 2;
    }
}

void nd_pad_merge(nd_pad *pad, const GLFWgamepadstate *state) {
    for (int i = 0; i < ND_PAD_CONTROLS; i++) {
        float value = pad_value(state, pad_controls[i].kind, pad_controls[i].code);
        pad->values[i] = fabsf(value) > fabsf(pad->values[i]) ? value : pad->values[i];
    }
}

void nd_pad_report(const nd_pad *before, const nd_pad *now, nd_control_handler *handler,
                   void *context) {
    for (int i = 0; i < ND_PAD_CONTROLS; i++) {
        if (now->values[i] != before->values[i]) {
            handler(context, pad_controls[i].name, now->values[i]);
        }
    }
}
