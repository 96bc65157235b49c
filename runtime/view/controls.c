// The table of controls, and a gamepad's state in its terms.
#include "controls.h"

#include <math.h>

#define COUNT(list) ((int)(sizeof(list) / sizeof *(list)))

typedef struct control {
    const char *name;
    int code;
} control;

// Escape is missing because it belongs to the window.
static const control keys[] = {
    {"a", GLFW_KEY_A},
    {"b", GLFW_KEY_B},
    {"c", GLFW_KEY_C},
    {"d", GLFW_KEY_D},
    {"e", GLFW_KEY_E},
    {"f", GLFW_KEY_F},
    {"g", GLFW_KEY_G},
    {"h", GLFW_KEY_H},
    {"i", GLFW_KEY_I},
    {"j", GLFW_KEY_J},
    {"k", GLFW_KEY_K},
    {"l", GLFW_KEY_L},
    {"m", GLFW_KEY_M},
    {"n", GLFW_KEY_N},
    {"o", GLFW_KEY_O},
    {"p", GLFW_KEY_P},
    {"q", GLFW_KEY_Q},
    {"r", GLFW_KEY_R},
    {"s", GLFW_KEY_S},
    {"t", GLFW_KEY_T},
    {"u", GLFW_KEY_U},
    {"v", GLFW_KEY_V},
    {"w", GLFW_KEY_W},
    {"x", GLFW_KEY_X},
    {"y", GLFW_KEY_Y},
    {"z", GLFW_KEY_Z},
    {"0", GLFW_KEY_0},
    {"1", GLFW_KEY_1},
    {"2", GLFW_KEY_2},
    {"3", GLFW_KEY_3},
    {"4", GLFW_KEY_4},
    {"5", GLFW_KEY_5},
    {"6", GLFW_KEY_6},
    {"7", GLFW_KEY_7},
    {"8", GLFW_KEY_8},
    {"9", GLFW_KEY_9},
    {"f1", GLFW_KEY_F1},
    {"f2", GLFW_KEY_F2},
    {"f3", GLFW_KEY_F3},
    {"f4", GLFW_KEY_F4},
    {"f5", GLFW_KEY_F5},
    {"f6", GLFW_KEY_F6},
    {"f7", GLFW_KEY_F7},
    {"f8", GLFW_KEY_F8},
    {"f9", GLFW_KEY_F9},
    {"f10", GLFW_KEY_F10},
    {"f11", GLFW_KEY_F11},
    {"f12", GLFW_KEY_F12},
    {"space", GLFW_KEY_SPACE},
    {"enter", GLFW_KEY_ENTER},
    {"tab", GLFW_KEY_TAB},
    {"backspace", GLFW_KEY_BACKSPACE},
    {"up", GLFW_KEY_UP},
    {"down", GLFW_KEY_DOWN},
    {"left", GLFW_KEY_LEFT},
    {"right", GLFW_KEY_RIGHT},
    {"left_shift", GLFW_KEY_LEFT_SHIFT},
    {"right_shift", GLFW_KEY_RIGHT_SHIFT},
    {"left_control", GLFW_KEY_LEFT_CONTROL},
    {"right_control", GLFW_KEY_RIGHT_CONTROL},
    {"left_alt", GLFW_KEY_LEFT_ALT},
    {"right_alt", GLFW_KEY_RIGHT_ALT},
    {"insert", GLFW_KEY_INSERT},
    {"delete", GLFW_KEY_DELETE},
    {"home", GLFW_KEY_HOME},
    {"end", GLFW_KEY_END},
    {"page_up", GLFW_KEY_PAGE_UP},
    {"page_down", GLFW_KEY_PAGE_DOWN},
    {"minus", GLFW_KEY_MINUS},
    {"equal", GLFW_KEY_EQUAL},
    {"comma", GLFW_KEY_COMMA},
    {"period", GLFW_KEY_PERIOD},
    {"slash", GLFW_KEY_SLASH},
    {"backslash", GLFW_KEY_BACKSLASH},
    {"semicolon", GLFW_KEY_SEMICOLON},
    {"apostrophe", GLFW_KEY_APOSTROPHE},
    {"left_bracket", GLFW_KEY_LEFT_BRACKET},
    {"right_bracket", GLFW_KEY_RIGHT_BRACKET},
    {"grave", GLFW_KEY_GRAVE_ACCENT},
};

static const control mouse_buttons[] = {
    {"mouse_left", GLFW_MOUSE_BUTTON_LEFT},
    {"mouse_right", GLFW_MOUSE_BUTTON_RIGHT},
    {"mouse_middle", GLFW_MOUSE_BUTTON_MIDDLE},
};

static const char *const motions[] = {"mouse_x", "mouse_y", "mouse_wheel"};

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
} pad_controls[ND_PAD_CONTROLS] = {
    {"pad_a", BUTTON, GLFW_GAMEPAD_BUTTON_A},
    {"pad_b", BUTTON, GLFW_GAMEPAD_BUTTON_B},
    {"pad_x", BUTTON, GLFW_GAMEPAD_BUTTON_X},
    {"pad_y", BUTTON, GLFW_GAMEPAD_BUTTON_Y},
    {"pad_left_bumper", BUTTON, GLFW_GAMEPAD_BUTTON_LEFT_BUMPER},
    {"pad_right_bumper", BUTTON, GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER},
    {"pad_back", BUTTON, GLFW_GAMEPAD_BUTTON_BACK},
    {"pad_start", BUTTON, GLFW_GAMEPAD_BUTTON_START},
    {"pad_left_thumb", BUTTON, GLFW_GAMEPAD_BUTTON_LEFT_THUMB},
    {"pad_right_thumb", BUTTON, GLFW_GAMEPAD_BUTTON_RIGHT_THUMB},
    {"pad_up", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_UP},
    {"pad_right", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_RIGHT},
    {"pad_down", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_DOWN},
    {"pad_left", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_LEFT},
    {"pad_left_x", ACROSS, GLFW_GAMEPAD_AXIS_LEFT_X},
    {"pad_left_y", ALONG, GLFW_GAMEPAD_AXIS_LEFT_Y},
    {"pad_right_x", ACROSS, GLFW_GAMEPAD_AXIS_RIGHT_X},
    {"pad_right_y", ALONG, GLFW_GAMEPAD_AXIS_RIGHT_Y},
    {"pad_left_trigger", TRIGGER, GLFW_GAMEPAD_AXIS_LEFT_TRIGGER},
    {"pad_right_trigger", TRIGGER, GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER},
};

const char *nd_control_name(int index) {
    int button = index - COUNT(keys), motion = button - COUNT(mouse_buttons),
        pad = motion - COUNT(motions);
    if (index < 0 || pad >= ND_PAD_CONTROLS) {
        return NULL;
    }
    if (button < 0) {
        return keys[index].name;
    }
    if (motion < 0) {
        return mouse_buttons[button].name;
    }
    return pad < 0 ? motions[motion] : pad_controls[pad].name;
}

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
