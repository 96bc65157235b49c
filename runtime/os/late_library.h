// A shared library that is loaded on first use, so that a start which has no need of it is quick.
//
// Given a macro EACH(apply) that applies its argument to the name of each function,
// ND_LATE_LIBRARY(table, EACH) defines `table`, with a pointer for each, and `load_table`. That
// takes the library's file name, and leaves the cause of a failure for dlerror().
#ifndef ND_LATE_LIBRARY_H
#define ND_LATE_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ND_LATE_POINTER(name) __typeof__(&(name)) name;
#define ND_LATE_LOOKUP(name) whole = whole && (*(void **)&found->name = dlsym(library, #name));

#define ND_LATE_LIBRARY(table, each)                                                               \
    static struct table##_functions { each(ND_LATE_POINTER) } table;                               \
    static bool load_##table(const char *file) {                                                   \
        struct table##_functions *found = &table;                                                  \
        void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);                                      \
        bool whole = library;                                                                      \
        each(ND_LATE_LOOKUP) return whole;                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

#endif
