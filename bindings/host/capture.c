// Naming and saving numbered pictures.
#include "capture.h"

#include "options.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void host_take_screenshot(nd_view *view) {
    char path[32];
    int number = 0;
    do {
        snprintf(path, sizeof path, "screenshot-%03d.png", ++number);
    } while (access(path, F_OK) == 0);
    nd_error error;
    if (nd_view_save(view, path, &error)) {
        host_complain(0, "saved %s", path);
    } else {
        host_complain(0, "%s", error.message);
    }
}

bool host_save_frame(nd_view *view, const char *folder, long number, nd_error *error) {
    if (number == 1 && mkdir(folder, 0777) != 0 && errno != EEXIST) {
        error->code = ND_ERROR_PLATFORM;
        snprintf(error->message, sizeof error->message, "cannot make the folder %s: %s", folder,
                 strerror(errno));
        return false;
    }
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%06ld.png", folder, number);
    return nd_view_save(view, path, error);
}
