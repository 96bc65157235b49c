// Loading shared libraries on Windows, through LoadLibrary.
#include "shared_library.h"

#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Windows' message does not say which library or function failed, so `name` is put before it.
static void describe_last_error(const char *name, nd_load_error *error) {
    DWORD code = GetLastError();
    char cause[160] = "";
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                       FORMAT_MESSAGE_MAX_WIDTH_MASK,
                   NULL, code, 0, cause, sizeof cause, NULL);
    snprintf(error->message, sizeof error->message, "%s: %s(error %lu)", name, cause, code);
}

nd_shared_library *nd_shared_library_open(const char *file, nd_load_error *error) {
    // These are the program's folder and the system's. The working folder is left out, since it
    // may hold a project from someone else.
    HMODULE library = LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) {
        describe_last_error(file, error);
    }
    return (nd_shared_library *)library;
}

nd_any_function *nd_shared_library_find(nd_shared_library *library, const char *name,
                                        nd_load_error *error) {
    FARPROC function = GetProcAddress((HMODULE)library, name);
    if (!function) {
        describe_last_error(name, error);
    }
    return (nd_any_function *)function;
}
