// Reads a whole file with the C library.
#include "resource_file.h"

#include "array.h"
#include "errors.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>

char *nd_read_resource_file(const char *path, nd_error *error) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size >= 0 && size < INT_MAX && fseek(file, 0, SEEK_SET) == 0
                     ? nd_allocate((size_t)size + 1)
                     : NULL;
    if (!text || fread(text, 1, (size_t)size, file) != (size_t)size) {
        nd_set_error(error, ND_ERROR_PLATFORM, "cannot read %s: %s", path, strerror(errno));
        nd_deallocate(text);
        text = NULL;
    }
    if (file) {
        fclose(file);
    }
    return text;
}
