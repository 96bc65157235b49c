// Loading a shared library at run time, so that a run which does not use it starts faster, and does
// not need it installed. To use this header, link the CMake target nadir_shared_library.
#ifndef ND_SHARED_LIBRARY_H
#define ND_SHARED_LIBRARY_H

#include <stdbool.h>

typedef struct nd_shared_library nd_shared_library;

// The system's explanation of why a library or a function could not be loaded.
typedef struct nd_load_error {
    char message[256];
} nd_load_error;

// A function of unknown type. Cast it to its real type before calling it.
typedef void nd_any_function(void);

// Searches the system's library folders for `file`. The library stays loaded until the process
// ends. On failure, returns NULL and fills in `error`.
nd_shared_library *nd_shared_library_open(const char *file, nd_load_error *error);

// Looks up an exported function. On failure, returns NULL and fills in `error`.
nd_any_function *nd_shared_library_find(nd_shared_library *library, const char *name,
                                        nd_load_error *error);

// Defines a static struct `table` with a typed pointer for each function that the macro `each`
// lists, and a function `load_<table>` that fills it in. The library's header must be included.
//
//     #define EACH_FUNCTION(apply) apply(glfwInit) apply(glfwTerminate)
//     ND_FUNCTION_TABLE(glfw, EACH_FUNCTION)
//     ...
//     if (load_glfw("libglfw.so.3", &error)) { glfw.glfwInit(); }
#define ND_FUNCTION_TABLE(table, each)                                                             \
    static struct table##_functions { each(ND_DECLARE_POINTER) } table;                            \
    static bool load_##table(const char *file, nd_load_error *error) {                             \
        struct table##_functions *functions = &table;                                              \
        nd_shared_library *library = nd_shared_library_open(file, error);                          \
        return library each(ND_AND_FIND_FUNCTION);                                                 \
    }

#define ND_DECLARE_POINTER(name) __typeof__(&(name)) name;
#define ND_AND_FIND_FUNCTION(name)                                                                 \
    &&(functions->name = (__typeof__(&(name)))nd_shared_library_find(library, #name, error))

#endif
