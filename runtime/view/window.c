// Opens the window, and turns the events of its keyboard, mouse and gamepads into named controls.
#include "window.h"

#include "array.h"
#include "clock.h"
#include "controls.h"
#include "errors.h"
#include "gamepads.h"
#include "shared_library.h"

#include <glad/gl.h>
#include <math.h>

#define GLFW_LIBRARY "libglfw.so.3"
#define DEFAULT_REFRESH_RATE 60 // In Hz, for when the display's rate is unknown.

// clang-format off
#define EACH_FUNCTION(apply) \
    apply(glfwCreateWindow) apply(glfwGetCursorPos) apply(glfwGetError) \
    apply(glfwGetFramebufferSize) apply(glfwGetMonitors) \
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
ND_FUNCTION_TABLE(glfw, EACH_FUNCTION)

struct nd_window {
    GLFWwindow *handle;
    nd_control_handler *handler; // Set only during nd_window_poll().
    void *context;               // Passed to `handler`.
    nd_gamepads gamepads;
    bool unfocused;
    bool wants_mouse; // Whether a click captures the mouse.
    bool mouse_captured;
    bool escape_is_bound; // See nd_view_bind_escape.
    bool escape_is_down;  // Whether a press has been reported that needs its release reported.
    float ui_scale;       // Pixels per UI unit, or 0 to use the display's scale.
    double pixel_ratio;   // Pixels per unit of GLFW's screen coordinates.
    int refresh_rate;
    bool paced_by_clock;       // Whether a swap waits for the clock, in place of vsync.
    double next_swap;          // The clock's time at which the next such swap may return.
    double cursor_x, cursor_y; // The cursor's last position, in GLFW's screen coordinates.
    int x, y, width, height;   // The rectangle to restore when leaving full screen.
};

// Passes a control's value to the handler. Does nothing if `name` is NULL, or outside a poll.
static void report(const nd_window *window, const char *name, double value) {
    if (name && window->handler) {
        window->handler(window->context, name, (float)value);
    }
}

static void capture_mouse(nd_window *window, bool capture) {
    window->mouse_captured = capture;
    glfw.glfwSetInputMode(window->handle, GLFW_CURSOR,
                          capture ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    glfw.glfwGetCursorPos(window->handle, &window->cursor_x, &window->cursor_y);
}

static void on_key(GLFWwindow *handle, int code, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    nd_window *window = glfw.glfwGetWindowUserPointer(handle);
    if (code == GLFW_KEY_BACKSPACE && action != GLFW_RELEASE) {
        report(window, "typed", '\b');
    }
    // Escape releases a captured mouse. Unless it is bound, that press is not reported.
    if (code == GLFW_KEY_ESCAPE && action == GLFW_PRESS) {
        window->escape_is_down = window->escape_is_bound;
        report(window, window->mouse_captured && !window->escape_is_bound ? NULL : "escape", 1);
        capture_mouse(window, false);
    } else if (code == GLFW_KEY_ESCAPE && action == GLFW_RELEASE) {
        report(window, window->escape_is_down ? "escape" : NULL, 0);
        window->escape_is_down = false;
    } else if (action != GLFW_REPEAT) {
        report(window, nd_key_name(code), action == GLFW_PRESS);
    }
}

static void on_character(GLFWwindow *handle, unsigned code) {
    report(glfw.glfwGetWindowUserPointer(handle), "typed", code);
}

static void report_pointer(nd_window *window) {
    double to_ui_units = window->pixel_ratio / nd_window_scale(window);
    report(window, "pointer_x", window->cursor_x * to_ui_units);
    report(window, "pointer_y", window->cursor_y * to_ui_units);
}

// The click that captures the mouse is not reported.
static void on_mouse_button(GLFWwindow *handle, int code, int action, int modifiers) {
    (void)modifiers;
    nd_window *window = glfw.glfwGetWindowUserPointer(handle);
    if (action == GLFW_PRESS && window->wants_mouse && !window->mouse_captured) {
        capture_mouse(window, true);
    } else {
        report(window, nd_mouse_button_name(code), action == GLFW_PRESS);
    }
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    nd_window *window = glfw.glfwGetWindowUserPointer(handle);
    if (window->mouse_captured) {
        report(window, "mouse_x", x - window->cursor_x);
        report(window, "mouse_y", window->cursor_y - y);
    }
    window->cursor_x = x;
    window->cursor_y = y;
    if (!window->mouse_captured) {
        report_pointer(window);
    }
}

static void on_wheel(GLFWwindow *handle, double x_offset, double y_offset) {
    (void)x_offset;
    report(glfw.glfwGetWindowUserPointer(handle), "mouse_wheel", y_offset);
}

// When the window loses focus, GLFW itself sends release events for held keys and mouse buttons.
static void on_focus(GLFWwindow *handle, int focused) {
    nd_window *window = glfw.glfwGetWindowUserPointer(handle);
    window->unfocused = !focused;
    if (!focused) {
        capture_mouse(window, false);
    }
}

static int fastest_refresh_rate(void) {
    int count, fastest = 0;
    GLFWmonitor **monitors = glfw.glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfw.glfwGetVideoMode(monitors[i]);
        fastest = mode && mode->refreshRate > fastest ? mode->refreshRate : fastest;
    }
    return fastest;
}

// GLFW has this function only if it was built for Wayland, and it returns NULL under X11.
static bool runs_on_wayland(void) {
    nd_load_error ignored;
    nd_shared_library *library = nd_shared_library_open(GLFW_LIBRARY, &ignored);
    nd_any_function *get_display =
        library ? nd_shared_library_find(library, "glfwGetWaylandDisplay", &ignored) : NULL;
    return get_display && ((void *(*)(void))get_display)();
}

static GLFWwindow *create_glfw_window(const nd_view_def *def) {
    if (!glfw.glfwInit()) {
        return NULL;
    }
    glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    // Frames are drawn off screen and copied to the window, which needs only a colour buffer.
    glfw.glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfw.glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfw.glfwWindowHint(GLFW_SCALE_TO_MONITOR, def->ui_scale == 0);
    GLFWwindow *handle = glfw.glfwCreateWindow(def->width, def->height, def->title, NULL, NULL);
    if (!handle) {
        return NULL;
    }
    glfw.glfwMakeContextCurrent(handle);
    return gladLoadGL(glfw.glfwGetProcAddress) ? handle : NULL;
}

nd_window *nd_window_open(const nd_view_def *def, nd_error *error) {
    nd_load_error load_error;
    if (!load_glfw(GLFW_LIBRARY, &load_error) || !nd_gamepads_load(GLFW_LIBRARY, &load_error)) {
        nd_set_error(error, ND_ERROR_PLATFORM, "an OpenGL window needs the GLFW library: %s",
                     load_error.message);
        return NULL;
    }
    nd_window *window = nd_allocate(sizeof *window);
    if (!window) {
        nd_out_of_memory(error);
        return NULL;
    }
    window->handle = create_glfw_window(def);
    if (!window->handle) {
        const char *cause = NULL;
        glfw.glfwGetError(&cause);
        nd_set_error(error, ND_ERROR_PLATFORM, "cannot open an OpenGL 3.3 window (%s)",
                     cause ? cause : "no cause given");
        nd_window_close(window);
        return NULL;
    }
    window->ui_scale = def->ui_scale;
    window->refresh_rate = fastest_refresh_rate();
    // Under Wayland, Mesa implements vsync by waiting for the compositor's frame callback, with no
    // timeout. A hidden window gets no callback, so its swap would block until it is shown again.
    // A compositor shows only whole frames, so nothing tears without vsync.
    window->paced_by_clock = runs_on_wayland();
    glfw.glfwSwapInterval(window->paced_by_clock ? 0 : 1);
    glfw.glfwSetWindowUserPointer(window->handle, window);
    glfw.glfwSetKeyCallback(window->handle, on_key);
    glfw.glfwSetCharCallback(window->handle, on_character);
    glfw.glfwSetMouseButtonCallback(window->handle, on_mouse_button);
    glfw.glfwSetCursorPosCallback(window->handle, on_cursor);
    glfw.glfwSetScrollCallback(window->handle, on_wheel);
    glfw.glfwSetWindowFocusCallback(window->handle, on_focus);
    if (glfw.glfwRawMouseMotionSupported()) {
        glfw.glfwSetInputMode(window->handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
    }
    return window;
}

void nd_window_close(nd_window *window) {
    if (window) {
        glfw.glfwTerminate();
        nd_deallocate(window);
    }
}

bool nd_window_poll(nd_window *window, nd_control_handler *handler, void *context) {
    window->handler = handler;
    window->context = context;
    int screen_width, pixel_width;
    glfw.glfwGetWindowSize(window->handle, &screen_width, NULL);
    glfw.glfwGetFramebufferSize(window->handle, &pixel_width, NULL);
    window->pixel_ratio = screen_width > 0 ? (double)pixel_width / screen_width : 1;
    glfw.glfwPollEvents();
    nd_gamepads_poll(&window->gamepads, !window->unfocused, handler, context);
    window->handler = NULL;
    return !glfw.glfwWindowShouldClose(window->handle);
}

void nd_window_set_gamepad_handler(nd_window *window, nd_gamepad_handler *handler) {
    window->gamepads = (nd_gamepads){.handler = handler};
}

void nd_window_want_mouse(nd_window *window, bool wanted) {
    window->wants_mouse = wanted;
    if (!wanted && window->mouse_captured) {
        capture_mouse(window, false);
    }
}

void nd_window_bind_escape(nd_window *window, bool bound) {
    window->escape_is_bound = bound;
}

void nd_window_toggle_full_screen(nd_window *window) {
    GLFWmonitor *monitor = glfw.glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfw.glfwGetVideoMode(monitor) : NULL;
    if (glfw.glfwGetWindowMonitor(window->handle)) {
        glfw.glfwSetWindowMonitor(window->handle, NULL, window->x, window->y, window->width,
                                  window->height, 0);
    } else if (mode) {
        glfw.glfwGetWindowPos(window->handle, &window->x, &window->y);
        glfw.glfwGetWindowSize(window->handle, &window->width, &window->height);
        glfw.glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height,
                                  mode->refreshRate);
    }
}

void nd_window_set_title(nd_window *window, const char *title) {
    glfw.glfwSetWindowTitle(window->handle, title);
}

void nd_window_size(nd_window *window, int *width, int *height) {
    glfw.glfwGetFramebufferSize(window->handle, width, height);
    if (glfw.glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) {
        *width = *height = 0;
    }
}

float nd_window_scale(nd_window *window) {
    float scale = 0;
    glfw.glfwGetWindowContentScale(window->handle, &scale, NULL);
    return window->ui_scale > 0 ? window->ui_scale : scale > 0 ? scale : 1;
}

double nd_window_refresh_rate(const nd_window *window) {
    return window->refresh_rate;
}

void nd_window_swap(nd_window *window) {
    glfw.glfwSwapBuffers(window->handle);
    if (window->paced_by_clock) {
        double now = nd_clock_seconds(),
               rate = window->refresh_rate > 0 ? window->refresh_rate : DEFAULT_REFRESH_RATE;
        nd_sleep(window->next_swap - now);
        window->next_swap = fmax(window->next_swap, now) + 1 / rate;
    }
}
