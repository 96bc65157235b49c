// A library for LD_PRELOAD that makes the named pipes in the folder $MOCK_GAMEPADS look like
// Linux's input devices. GLFW then finds them, maps them and reads them as it does real gamepads.
//
// The pipe "eventMN" is a device of model M, with four buttons and two axes. A test plugs one in by
// making the pipe, moves its controls by writing input_event structs, and unplugs it by removing
// it.
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEVICES "/dev/input"
#define MAX_DESCRIPTORS 1024
#define AXIS_RANGE 100

static int model_of[MAX_DESCRIPTORS]; // For each file descriptor. 0 if it is not a mock's.

// Returns `path`, or the path in the mocks' folder that stands for it, which is put in `buffer`.
static const char *redirect(const char *path, char buffer[PATH_MAX]) {
    if (strncmp(path, DEVICES, strlen(DEVICES)) != 0) {
        return path;
    }
    snprintf(buffer, PATH_MAX, "%s%s", getenv("MOCK_GAMEPADS"), path + strlen(DEVICES));
    return buffer;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    unsigned mode = flags & O_CREAT ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    char buffer[PATH_MAX];
    if (redirect(path, buffer) == path) {
        return openat(AT_FDCWD, path, flags, mode);
    }
    // A pipe that is open for writing too never reads as ended.
    int descriptor = openat(AT_FDCWD, buffer, O_RDWR | O_NONBLOCK);
    if (descriptor >= 0 && descriptor < MAX_DESCRIPTORS) {
        model_of[descriptor] = path[strlen(DEVICES "/event")] - '0';
    }
    return descriptor;
}

DIR *opendir(const char *path) {
    char buffer[PATH_MAX];
    int descriptor = openat(AT_FDCWD, redirect(path, buffer), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopendir(descriptor);
}

int inotify_add_watch(int descriptor, const char *path, uint32_t mask) {
    char buffer[PATH_MAX];
    return (int)syscall(SYS_inotify_add_watch, descriptor, redirect(path, buffer), mask);
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *result = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != 'E' || descriptor < 0 || descriptor >= MAX_DESCRIPTORS ||
        !model_of[descriptor]) {
        return (int)syscall(SYS_ioctl, descriptor, request, result);
    }
    size_t size = _IOC_SIZE(request);
    unsigned char *bits = memset(result, 0, size);
    if (request == EVIOCGBIT(0, size)) {
        bits[0] = 1 << EV_KEY | 1 << EV_ABS;
    } else if (request == EVIOCGBIT(EV_KEY, size)) {
        bits[BTN_GAMEPAD / 8] = 0x0f;
    } else if (request == EVIOCGBIT(EV_ABS, size)) {
        bits[0] = 1 << ABS_X | 1 << ABS_Y;
    } else if (request == EVIOCGID) {
        *(struct input_id *)result = (struct input_id){BUS_USB, 0xfefe, model_of[descriptor], 1};
    } else if (request == EVIOCGNAME(size)) {
        snprintf(result, size, "Mock 100%% pad %d", model_of[descriptor]);
    } else {
        *(struct input_absinfo *)result =
            (struct input_absinfo){.minimum = -AXIS_RANGE, .maximum = AXIS_RANGE};
    }
    return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
