// File operations on every system, through libuv. A libuv request with no callback runs at once on
// the calling thread, and needs no event loop.
#include "file_system.h"

#include "libuv_error.h"

#include <stdio.h>

// Converts and frees a finished stat request.
static nd_file_status take_status(uv_fs_t *request) {
    nd_file_status status = {.type = ND_FILE_MISSING};
    if (request->result == 0) {
        const uv_stat_t *found = &request->statbuf;
        uint64_t format = found->st_mode & S_IFMT;
        status.type = format == S_IFDIR   ? ND_FILE_FOLDER
                      : format == S_IFLNK ? ND_FILE_LINK
                                          : ND_FILE_OTHER;
        status.id = found->st_ino;
        status.size = found->st_size;
        status.change_seconds = found->st_ctim.tv_sec;
        status.change_nanoseconds = found->st_ctim.tv_nsec;
    }
    uv_fs_req_cleanup(request);
    return status;
}

nd_file_status nd_stat(const char *path) {
    uv_fs_t request;
    request.result = uv_fs_stat(NULL, &request, path, NULL);
    return take_status(&request);
}

nd_file_status nd_stat_link(const char *path) {
    uv_fs_t request;
    request.result = uv_fs_lstat(NULL, &request, path, NULL);
    return take_status(&request);
}

bool nd_real_path(const char *path, nd_path *real) {
    uv_fs_t request;
    bool found = uv_fs_realpath(NULL, &request, path, NULL) == 0 &&
                 snprintf(real->text, ND_PATH_SIZE, "%s", (const char *)request.ptr) < ND_PATH_SIZE;
    uv_fs_req_cleanup(&request);
    return found;
}

bool nd_executable_path(nd_path *path) {
    size_t size = ND_PATH_SIZE;
    return uv_exepath(path->text, &size) == 0;
}

const char *nd_make_folder(const char *path) {
    uv_fs_t request;
    int result = uv_fs_mkdir(NULL, &request, path, 0777, NULL);
    uv_fs_req_cleanup(&request);
    return result == UV_EEXIST ? NULL : nd_libuv_error(result);
}

const char *nd_list_folder(const char *path, nd_folder_visitor *visit, void *context) {
    uv_fs_t request;
    int result = uv_fs_scandir(NULL, &request, path, 0, NULL);
    bool goes_on = result >= 0;
    for (uv_dirent_t entry; goes_on && uv_fs_scandir_next(&request, &entry) == 0;) {
        goes_on = visit(context, entry.name);
    }
    uv_fs_req_cleanup(&request);
    return nd_libuv_error(result);
}
