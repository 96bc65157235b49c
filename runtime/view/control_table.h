// The table of controls, as X macros: each row has a name and GLFW's code for it. A file that uses
// only the names does not need GLFW's header, because the codes are then never expanded.
#ifndef ND_CONTROL_TABLE_H
#define ND_CONTROL_TABLE_H

// clang-format off
// Escape is not listed, because window.c handles it apart: it also releases the mouse.
#define ND_EACH_KEY(X) \
    X("a", GLFW_KEY_A) X("b", GLFW_KEY_B) X("c", GLFW_KEY_C) X("d", GLFW_KEY_D) \
    X("e", GLFW_KEY_E) X("f", GLFW_KEY_F) X("g", GLFW_KEY_G) X("h", GLFW_KEY_H) \
    X("i", GLFW_KEY_I) X("j", GLFW_KEY_J) X("k", GLFW_KEY_K) X("l", GLFW_KEY_L) \
    X("m", GLFW_KEY_M) X("n", GLFW_KEY_N) X("o", GLFW_KEY_O) X("p", GLFW_KEY_P) \
    X("q", GLFW_KEY_Q) X("r", GLFW_KEY_R) X("s", GLFW_KEY_S) X("t", GLFW_KEY_T) \
    X("u", GLFW_KEY_U) X("v", GLFW_KEY_V) X("w", GLFW_KEY_W) X("x", GLFW_KEY_X) \
    X("y", GLFW_KEY_Y) X("z", GLFW_KEY_Z) X("0", GLFW_KEY_0) X("1", GLFW_KEY_1) \
    X("2", GLFW_KEY_2) X("3", GLFW_KEY_3) X("4", GLFW_KEY_4) X("5", GLFW_KEY_5) \
    X("6", GLFW_KEY_6) X("7", GLFW_KEY_7) X("8", GLFW_KEY_8) X("9", GLFW_KEY_9) \
    X("f1", GLFW_KEY_F1) X("f2", GLFW_KEY_F2) X("f3", GLFW_KEY_F3) X("f4", GLFW_KEY_F4) \
    X("f5", GLFW_KEY_F5) X("f6", GLFW_KEY_F6) X("f7", GLFW_KEY_F7) X("f8", GLFW_KEY_F8) \
    X("f9", GLFW_KEY_F9) X("f10", GLFW_KEY_F10) X("f11", GLFW_KEY_F11) X("f12", GLFW_KEY_F12) \
    X("space", GLFW_KEY_SPACE) X("enter", GLFW_KEY_ENTER) X("tab", GLFW_KEY_TAB) \
    X("backspace", GLFW_KEY_BACKSPACE) X("up", GLFW_KEY_UP) X("down", GLFW_KEY_DOWN) \
    X("left", GLFW_KEY_LEFT) X("right", GLFW_KEY_RIGHT) X("left_shift", GLFW_KEY_LEFT_SHIFT) \
    X("right_shift", GLFW_KEY_RIGHT_SHIFT) X("left_control", GLFW_KEY_LEFT_CONTROL) \
    X("right_control", GLFW_KEY_RIGHT_CONTROL) X("left_alt", GLFW_KEY_LEFT_ALT) \
    X("right_alt", GLFW_KEY_RIGHT_ALT) X("insert", GLFW_KEY_INSERT) \
    X("delete", GLFW_KEY_DELETE) X("home", GLFW_KEY_HOME) X("end", GLFW_KEY_END) \
    X("page_up", GLFW_KEY_PAGE_UP) X("page_down", GLFW_KEY_PAGE_DOWN) \
    X("minus", GLFW_KEY_MINUS) X("equal", GLFW_KEY_EQUAL) X("comma", GLFW_KEY_COMMA) \
    X("period", GLFW_KEY_PERIOD) X("slash", GLFW_KEY_SLASH) X("backslash", GLFW_KEY_BACKSLASH) \
    X("semicolon", GLFW_KEY_SEMICOLON) X("apostrophe", GLFW_KEY_APOSTROPHE) \
    X("left_bracket", GLFW_KEY_LEFT_BRACKET) X("right_bracket", GLFW_KEY_RIGHT_BRACKET) \
    X("grave", GLFW_KEY_GRAVE_ACCENT)

#define ND_EACH_MOUSE_BUTTON(X) \
    X("mouse_left", GLFW_MOUSE_BUTTON_LEFT) X("mouse_right", GLFW_MOUSE_BUTTON_RIGHT) \
    X("mouse_middle", GLFW_MOUSE_BUTTON_MIDDLE)

// The middle column is a `gamepad_control_kind`, from controls.c.
#define ND_EACH_PAD_CONTROL(X) \
    X("pad_a", BUTTON, GLFW_GAMEPAD_BUTTON_A) X("pad_b", BUTTON, GLFW_GAMEPAD_BUTTON_B) \
    X("pad_x", BUTTON, GLFW_GAMEPAD_BUTTON_X) X("pad_y", BUTTON, GLFW_GAMEPAD_BUTTON_Y) \
    X("pad_left_bumper", BUTTON, GLFW_GAMEPAD_BUTTON_LEFT_BUMPER) \
    X("pad_right_bumper", BUTTON, GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER) \
    X("pad_back", BUTTON, GLFW_GAMEPAD_BUTTON_BACK) \
    X("pad_start", BUTTON, GLFW_GAMEPAD_BUTTON_START) \
    X("pad_left_thumb", BUTTON, GLFW_GAMEPAD_BUTTON_LEFT_THUMB) \
    X("pad_right_thumb", BUTTON, GLFW_GAMEPAD_BUTTON_RIGHT_THUMB) \
    X("pad_up", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_UP) \
    X("pad_right", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_RIGHT) \
    X("pad_down", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_DOWN) \
    X("pad_left", BUTTON, GLFW_GAMEPAD_BUTTON_DPAD_LEFT) \
    X("pad_left_x", STICK_X, GLFW_GAMEPAD_AXIS_LEFT_X) \
    X("pad_left_y", STICK_Y, GLFW_GAMEPAD_AXIS_LEFT_Y) \
    X("pad_right_x", STICK_X, GLFW_GAMEPAD_AXIS_RIGHT_X) \
    X("pad_right_y", STICK_Y, GLFW_GAMEPAD_AXIS_RIGHT_Y) \
    X("pad_left_trigger", TRIGGER, GLFW_GAMEPAD_AXIS_LEFT_TRIGGER) \
    X("pad_right_trigger", TRIGGER, GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER)

// clang-format on

#endif
