// The shipped scripts, as files that are built into a library.
#ifndef SCRIPT_EMBEDDED_H
#define SCRIPT_EMBEDDED_H

#include <stddef.h>
#include <string.h>

typedef struct script_embedded_file {
    const char *name;        // Its path within scripts/, or NULL at the end of the list.
    const char *start, *end; // Its bytes.
} script_embedded_file;

// The list of files, which embedded.cmake generates.
extern const script_embedded_file script_embedded_files[];

// Returns the file that has a name, or NULL.
static inline const script_embedded_file *script_find_embedded(const script_embedded_file *files,
                                                               const char *name) {
    while (files->name && strcmp(files->name, name) != 0) {
        files++;
    }
    return files->name ? files : NULL;
}

#endif
