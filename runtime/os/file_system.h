// The file operations that standard C lacks. To use this header, link the CMake target
// nadir_file_system. Any thread may call these functions.
#ifndef ND_FILE_SYSTEM_H
#define ND_FILE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

// Room for a path, in bytes, including its terminating zero. This is Linux's PATH_MAX.
#define ND_PATH_SIZE 4096

typedef struct nd_path {
    char text[ND_PATH_SIZE];
} nd_path;

typedef enum nd_file_type {
    ND_FILE_MISSING, // Nothing has the name, or it cannot be examined.
    ND_FILE_FOLDER,
    ND_FILE_LINK,  // A symbolic link.
    ND_FILE_OTHER, // A regular file, a pipe or a device.
} nd_file_type;

typedef struct nd_file_status {
    nd_file_type type;
    uint64_t id;   // The inode number, which changes when another file takes this one's name.
    uint64_t size; // In bytes.
    // When the file's contents or attributes last changed (ctime), since 1970. Unlike the
    // modification time, this cannot be set back.
    int64_t change_seconds, change_nanoseconds;
} nd_file_status;

// Examines what a path leads to, after following symbolic links.
nd_file_status nd_stat(const char *path);

// Like nd_stat(), but if the path names a symbolic link, examines the link itself.
nd_file_status nd_stat_link(const char *path);

// Makes a path absolute, with no symbolic links, "." or "..". Returns false if it does not exist.
bool nd_real_path(const char *path, nd_path *real);

// Finds the absolute path of the running program. On Linux, if the file has been deleted or
// replaced since the program started, the path still has the right folder but does not exist.
bool nd_executable_path(nd_path *path);

// Creates one folder, unless something has that name already. Returns NULL on success, or else the
// cause of the failure.
const char *nd_make_folder(const char *path);

// Returns false to stop the listing. It must not leave by longjmp, which would leak the listing.
typedef bool nd_folder_visitor(void *context, const char *name);

// Calls `visit` for each name in a folder except "." and "..", in no particular order. Returns NULL
// on success, or else the cause of the failure.
const char *nd_list_folder(const char *path, nd_folder_visitor *visit, void *context);

#endif
