// The window, and the names of its keys.
#include "window.h"

#include "array.h"
#include "failure.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

// Escape is missing because it closes the window.
static const struct {
    const char *name;
    int code;
} keys[] = {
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

#define KEY_COUNT ((int)(sizeof keys / sizeof *keys))

struct nd_window {
    GLFWwindow *glfw;
    nd_key_handler *handler; // Set while polling.
    void *context;
};

const char *nd_key_name(int index) {
    return index >= 0 && index < KEY_COUNT ? keys[index].name : NULL;
}

static void on_key(GLFWwindow *glfw, int code, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    const nd_window *window = glfwGetWindowUserPointer(glfw);
    if (code == GLFW_KEY_ESCAPE) {
        glfwSetWindowShouldClose(glfw, GLFW_TRUE);
    }
    for (int i = 0; i < KEY_COUNT && window->handler && action != GLFW_REPEAT; i++) {
        if (keys[i].code == code) {
            window->handler(window->context, keys[i].name, action == GLFW_PRESS);
        }
    }
}

static GLFWwindow *create(const nd_view_def *def) {
    if (!glfwInit()) {
        return NULL;
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0); // Frames are drawn elsewhere and copied in.
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    GLFWwindow *glfw = glfwCreateWindow(def->width, def->height, def->title, NULL, NULL);
    if (!glfw) {
        return NULL;
    }
    glfwMakeContextCurrent(glfw);
    return gladLoadGL(glfwGetProcAddress) ? glfw : NULL;
}

nd_window *nd_window_open(const nd_view_def *def, nd_error *error) {
    nd_window *window = nd_allocate(sizeof *window);
    if (!window) {
        nd_out_of_memory(error);
        return NULL;
    }
    window->glfw = create(def);
    if (!window->glfw) {
        const char *cause = NULL;
        glfwGetError(&cause);
        nd_set_error(error, ND_ERROR_PLATFORM, "cannot open an OpenGL 3.3 window (%s)",
                     cause ? cause : "no cause given");
        nd_window_close(window);
        return NULL;
    }
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window->glfw, window);
    glfwSetKeyCallback(window->glfw, on_key);
    return window;
}

void nd_window_close(nd_window *window) {
    if (window) {
        glfwTerminate();
        free(window);
    }
}

bool nd_window_poll(nd_window *window, nd_key_handler *handler, void *context) {
    window->handler = handler;
    window->context = context;
    glfwPollEvents();
    window->handler = NULL;
    return !glfwWindowShouldClose(window->glfw);
}

void nd_window_size(nd_window *window, int *width, int *height) {
    glfwGetFramebufferSize(window->glfw, width, height);
}

void nd_window_swap(nd_window *window) {
    glfwSwapBuffers(window->glfw);
}
