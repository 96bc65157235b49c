// A library for LD_PRELOAD that makes GLFW look as it does under Wayland, with its window on a
// hidden workspace. As in Mesa, a swap with vsync then waits for a frame callback that never comes.
//
// The program finds GLFW's functions with dlsym, so that is what this replaces.
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static int swap_interval = 1;

static void *get_wayland_display(void) {
    return &swap_interval;
}

static void set_swap_interval(int interval) {
    swap_interval = interval;
}

static void swap_buffers(void *window) {
    (void)window;
    if (swap_interval > 0) {
        for (;;) {
            pause();
        }
    }
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void *dlsym(void *library, const char *name) {
    if (strcmp(name, "glfwGetWaylandDisplay") == 0) {
        return (void *)get_wayland_display;
    }
    if (strcmp(name, "glfwSwapInterval") == 0) {
        return (void *)set_swap_interval;
    }
    if (strcmp(name, "glfwSwapBuffers") == 0) {
        return (void *)swap_buffers;
    }
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return real(library, name);
}
