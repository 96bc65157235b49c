// Creates an OpenGL context on an EGL display that works with no window system.
#include "offscreen.h"

#include "array.h"
#include "errors.h"
#include "shared_library.h"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define MAX_DEVICES 8

// clang-format off
#define EACH_FUNCTION(apply) \
    apply(eglBindAPI) apply(eglCreateContext) apply(eglDestroyContext) \
    apply(eglGetPlatformDisplay) apply(eglGetProcAddress) apply(eglInitialize) \
    apply(eglMakeCurrent) apply(eglTerminate)
// clang-format on
ND_FUNCTION_TABLE(egl, EACH_FUNCTION)

struct nd_offscreen {
    EGLDisplay display;
    EGLContext context;
};

// Tries to make an OpenGL 3.3 core context current on `display`, with no surface.
static bool try_display(nd_offscreen *offscreen, EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || !egl.eglInitialize(display, NULL, NULL)) {
        return false;
    }
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 3,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_NONE};
    egl.eglBindAPI(EGL_OPENGL_API);
    EGLContext context =
        egl.eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context != EGL_NO_CONTEXT &&
        egl.eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        gladLoadGL(egl.eglGetProcAddress)) {
        *offscreen = (nd_offscreen){display, context};
        return true;
    }
    egl.eglTerminate(display);
    return false;
}

// Tries Mesa's surfaceless platform first, and then each device that other drivers list.
static bool find_display(nd_offscreen *offscreen) {
    if (try_display(offscreen,
                    egl.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL))) {
        return true;
    }
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)egl.eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list_devices || !list_devices(MAX_DEVICES, devices, &count)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (try_display(offscreen,
                        egl.eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
            return true;
        }
    }
    return false;
}

nd_offscreen *nd_offscreen_open(nd_error *error) {
    nd_load_error load_error;
    if (!load_egl("libEGL.so.1", &load_error)) {
        nd_set_error(error, ND_ERROR_PLATFORM, "a picture needs the EGL library: %s",
                     load_error.message);
        return NULL;
    }
    nd_offscreen *offscreen = nd_allocate(sizeof *offscreen);
    if (!offscreen) {
        nd_out_of_memory(error);
    } else if (!find_display(offscreen)) {
        nd_set_error(error, ND_ERROR_PLATFORM,
                     "no EGL driver offers OpenGL 3.3 off screen: install Mesa's (libegl-mesa0 and "
                     "libgl1-mesa-dri)");
        nd_deallocate(offscreen);
        return NULL;
    }
    return offscreen;
}

void nd_offscreen_close(nd_offscreen *offscreen) {
    if (offscreen) {
        egl.eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        egl.eglDestroyContext(offscreen->display, offscreen->context);
        egl.eglTerminate(offscreen->display);
        nd_deallocate(offscreen);
    }
}
