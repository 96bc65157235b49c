// The window, and the events of its keyboard, mouse and gamepads.
#include "window.h"

#include "array.h"
#include "controls.h"
#include "failure.h"
#include "shared_library.h"

#include <glad/gl.h>

// clang-format off
#define EACH_FUNCTION(apply) \
    apply(glfwCreateWindow) apply(glfwGetCursorPos) apply(glfwGetError) \
    apply(glfwGetFramebufferSize) apply(glfwGetGamepadState) apply(glfwGetMonitors) \
    apply(glfwGetPrimaryMonitor) apply(glfwGetProcAddress) apply(glfwGetVideoMode) \
    apply(glfwGetWindowAttrib) apply(glfwGetWindowContentScale) apply(glfwGetWindowMonitor) \
    apply(glfwGetWindowPos) apply(glfwGetWindowSize) apply(glfwGetWindowUserPointer) \
    apply(glfwInit) apply(glfwMakeContextCurrent) apply(glfwPollEvents) \
    apply(glfwRawMouseMotionSupported) apply(glfwSetCharCallback) \
    apply(glfwSetCursorPosCallback) apply(glfwSetInputMode) apply(glfwSetKeyCallback) \
    apply(glfwSetMouseButtonCallback) apply(glfwSetScrollCallback) \
    apply(glfwSetWindowFocusCallback) apply(glfwSetWindowMonitor) apply(glfwSetWindowTitle) \
    apply(glfwSetWindowUserPointer) apply(glfwSwapBuffers) apply(glfwSwapInterval) \
    apply(glfwTerminate) apply(glfwWindowHint) apply(glfwWindowShouldClose)
// clang-format on
ND_FUNCTION_TABLE(calls, EACH_FUNCTION)

struct nd_window {
    GLFWwindow *glfw;
    nd_control_handler *handler; // Set while polling.
    void *context;
    nd_pad pad;
    bool unfocused, wants_mouse, has_mouse;
    float ui_scale; // 0 for the display's.
    double density; // Pixels to each of GLFW's units of the cursor's place.
    int refresh_rate;
    double cursor_x, cursor_y;
    int x, y, width, height; // Where it goes back to from full screen.
};

static void report(const nd_window *window, const char *name, double value) {
    if (name && window->handler) {
        window->handler(window->context, name, (float)value);
    }
}

static void hold_mouse(nd_window *window, bool hold) {
    window->has_mouse = hold;
    calls.glfwSetInputMode(window->glfw, GLFW_CURSOR,
                           hold ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    calls.glfwGetCursorPos(window->glfw, &window->cursor_x, &window->cursor_y);
}

static void on_key(GLFWwindow *glfw, int code, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    nd_window *window = calls.glfwGetWindowUserPointer(glfw);
    if (code == GLFW_KEY_BACKSPACE && action != GLFW_RELEASE) {
        report(window, "typed", '\b');
    }
    if (code == GLFW_KEY_ESCAPE && action == GLFW_PRESS) {
        report(window, window->has_mouse ? NULL : "escape", 1);
        hold_mouse(window, false);
    } else if (action != GLFW_REPEAT) {
        report(window, nd_key_name(code), action == GLFW_PRESS);
    }
}

static void on_character(GLFWwindow *glfw, unsigned code) {
    report(calls.glfwGetWindowUserPointer(glfw), "typed", code);
}

static void report_pointer(nd_window *window) {
    double units = window->density / nd_window_scale(window);
    report(window, "pointer_x", window->cursor_x * units);
    report(window, "pointer_y", window->cursor_y * units);
}

// The click that takes the mouse does nothing else.
static void on_button(GLFWwindow *glfw, int code, int action, int modifiers) {
    (void)modifiers;
    nd_window *window = calls.glfwGetWindowUserPointer(glfw);
    if (action == GLFW_PRESS && window->wants_mouse && !window->has_mouse) {
        hold_mouse(window, true);
    } else {
        report(window, nd_mouse_button_name(code), action == GLFW_PRESS);
    }
}

static void on_cursor(GLFWwindow *glfw, double x, double y) {
    nd_window *window = calls.glfwGetWindowUserPointer(glfw);
    if (window->has_mouse) {
        report(window, "mouse_x", x - window->cursor_x);
        report(window, "mouse_y", window->cursor_y - y);
    }
    window->cursor_x = x;
    window->cursor_y = y;
    if (!window->has_mouse) {
        report_pointer(window);
    }
}

static void on_wheel(GLFWwindow *glfw, double across, double along) {
    (void)across;
    report(calls.glfwGetWindowUserPointer(glfw), "mouse_wheel", along);
}

// GLFW itself lets go of the keys and mouse buttons.
static void on_focus(GLFWwindow *glfw, int focused) {
    nd_window *window = calls.glfwGetWindowUserPointer(glfw);
    window->unfocused = !focused;
    if (!focused) {
        hold_mouse(window, false);
    }
}

// Every slot is asked each time, so a pad may come and go.
static void poll_pads(nd_window *window) {
    nd_pad now = {0};
    for (int slot = 0; slot <= GLFW_JOYSTICK_LAST && !window->unfocused; slot++) {
        GLFWgamepadstate state;
        if (calls.glfwGetGamepadState(slot, &state)) {
            nd_pad_merge(&now, &state);
        }
    }
    nd_pad_report(&window->pad, &now, window->handler, window->context);
    window->pad = now;
}

static int fastest_refresh_rate(void) {
    int count, fastest = 0;
    GLFWmonitor **monitors = calls.glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = calls.glfwGetVideoMode(monitors[i]);
        fastest = mode && mode->refreshRate > fastest ? mode->refreshRate : fastest;
    }
    return fastest;
}

static GLFWwindow *create(const nd_view_def *def) {
    if (!calls.glfwInit()) {
        return NULL;
    }
    calls.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    calls.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    calls.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    calls.glfwWindowHint(GLFW_DEPTH_BITS, 0); // Frames are drawn elsewhere and copied in.
    calls.glfwWindowHint(GLFW_STENCIL_BITS, 0);
    calls.glfwWindowHint(GLFW_SCALE_TO_MONITOR, def->ui_scale == 0);
    GLFWwindow *glfw = calls.glfwCreateWindow(def->width, def->height, def->title, NULL, NULL);
    if (!glfw) {
        return NULL;
    }
    calls.glfwMakeContextCurrent(glfw);
    return gladLoadGL(calls.glfwGetProcAddress) ? glfw : NULL;
}

nd_window *nd_window_open(const nd_view_def *def, nd_error *error) {
    nd_load_error load_error;
    if (!load_calls("libglfw.so.3", &load_error)) {
        nd_set_error(error, ND_ERROR_PLATFORM, "an OpenGL window needs the GLFW library: %s",
                     load_error.message);
        return NULL;
    }
    nd_window *window = nd_allocate(sizeof *window);
    if (!window) {
        nd_out_of_memory(error);
        return NULL;
    }
    window->glfw = create(def);
    if (!window->glfw) {
        const char *cause = NULL;
        calls.glfwGetError(&cause);
        nd_set_error(error, ND_ERROR_PLATFORM, "cannot open an OpenGL 3.3 window (%s)",
                     cause ? cause : "no cause given");
        nd_window_close(window);
        return NULL;
    }
    window->ui_scale = def->ui_scale;
    window->refresh_rate = fastest_refresh_rate();
    calls.glfwSwapInterval(1);
    calls.glfwSetWindowUserPointer(window->glfw, window);
    calls.glfwSetKeyCallback(window->glfw, on_key);
    calls.glfwSetCharCallback(window->glfw, on_character);
    calls.glfwSetMouseButtonCallback(window->glfw, on_button);
    calls.glfwSetCursorPosCallback(window->glfw, on_cursor);
    calls.glfwSetScrollCallback(window->glfw, on_wheel);
    calls.glfwSetWindowFocusCallback(window->glfw, on_focus);
    if (calls.glfwRawMouseMotionSupported()) {
        calls.glfwSetInputMode(window->glfw, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
    }
    return window;
}

void nd_window_close(nd_window *window) {
    if (window) {
        calls.glfwTerminate();
        nd_deallocate(window);
    }
}

bool nd_window_poll(nd_window *window, nd_control_handler *handler, void *context) {
    window->handler = handler;
    window->context = context;
    int units, pixels;
    calls.glfwGetWindowSize(window->glfw, &units, NULL);
    calls.glfwGetFramebufferSize(window->glfw, &pixels, NULL);
    window->density = units > 0 ? (double)pixels / units : 1;
    calls.glfwPollEvents();
    poll_pads(window);
    window->handler = NULL;
    return !calls.glfwWindowShouldClose(window->glfw);
}

void nd_window_want_mouse(nd_window *window, bool wanted) {
    window->wants_mouse = wanted;
    if (!wanted && window->has_mouse) {
        hold_mouse(window, false);
    }
}

void nd_window_toggle_full_screen(nd_window *window) {
    GLFWmonitor *monitor = calls.glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? calls.glfwGetVideoMode(monitor) : NULL;
    if (calls.glfwGetWindowMonitor(window->glfw)) {
        calls.glfwSetWindowMonitor(window->glfw, NULL, window->x, window->y, window->width,
                                   window->height, 0);
    } else if (mode) {
        calls.glfwGetWindowPos(window->glfw, &window->x, &window->y);
        calls.glfwGetWindowSize(window->glfw, &window->width, &window->height);
        calls.glfwSetWindowMonitor(window->glfw, monitor, 0, 0, mode->width, mode->height,
                                   mode->refreshRate);
    }
}

void nd_window_set_title(nd_window *window, const char *title) {
    calls.glfwSetWindowTitle(window->glfw, title);
}

void nd_window_size(nd_window *window, int *width, int *height) {
    calls.glfwGetFramebufferSize(window->glfw, width, height);
    if (calls.glfwGetWindowAttrib(window->glfw, GLFW_ICONIFIED)) {
        *width = *height = 0;
    }
}

float nd_window_scale(nd_window *window) {
    float scale = 0;
    calls.glfwGetWindowContentScale(window->glfw, &scale, NULL);
    return window->ui_scale > 0 ? window->ui_scale : scale > 0 ? scale : 1;
}

double nd_window_refresh_rate(const nd_window *window) {
    return window->refresh_rate;
}

void nd_window_swap(nd_window *window) {
    calls.glfwSwapBuffers(window->glfw);
}
