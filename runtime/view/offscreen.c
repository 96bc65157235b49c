// Finding an EGL display that works with no window system.
#include "offscreen.h"

#include "array.h"
#include "failure.h"

#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define MAX_DEVICES 8

struct nd_offscreen {
    EGLDisplay display;
    EGLContext context;
};

static bool try_display(nd_offscreen *offscreen, EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                             3,
                             EGL_CONTEXT_MINOR_VERSION,
                             3,
                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                             EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                             EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    if (context != EGL_NO_CONTEXT &&
        eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        gladLoadGL(eglGetProcAddress)) {
        *offscreen = (nd_offscreen){display, context};
        return true;
    }
    eglTerminate(display);
    return false;
}

// Mesa has a platform for this. Other drivers list their devices.
static bool find_display(nd_offscreen *offscreen) {
    if (try_display(offscreen, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL))) {
        return true;
    }
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list_devices || !list_devices(MAX_DEVICES, devices, &count)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (try_display(offscreen,
                        eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
            return true;
        }
    }
    return false;
}

nd_offscreen *nd_offscreen_open(nd_error *error) {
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
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(offscreen->display, offscreen->context);
        eglTerminate(offscreen->display);
        nd_deallocate(offscreen);
    }
}
