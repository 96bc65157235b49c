// The importers' output buffer and string comparisons, in standard C.
#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Makes room for `extra` more bytes and a terminating zero. Returns false if there is no memory.
static bool reserve(nd_text_buffer *buffer, size_t extra) {
    size_t needed = buffer->size + extra + 1;
    if (!buffer->out_of_memory && needed > buffer->capacity) {
        size_t capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
        char *bytes = realloc(buffer->bytes, capacity);
        if (bytes) {
            buffer->bytes = bytes;
            buffer->capacity = capacity;
        }
        buffer->out_of_memory = !bytes;
    }
    return !buffer->out_of_memory;
}

void nd_append_bytes(nd_text_buffer *buffer, const char *bytes, size_t size) {
    if (reserve(buffer, size)) {
        memcpy(buffer->bytes + buffer->size, bytes, size);
        buffer->size += size;
        buffer->bytes[buffer->size] = '\0';
    }
}

void nd_append_string(nd_text_buffer *buffer, const char *text) {
    nd_append_bytes(buffer, text, strlen(text));
}

// The first pass formats into the room that is left. A second is needed only if that was too small.
void nd_append_format(nd_text_buffer *buffer, const char *format, ...) {
    for (size_t length = 0; reserve(buffer, length);) {
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        int result = vsnprintf(buffer->bytes + buffer->size, room, format, arguments);
        va_end(arguments);
        if (result < 0) {
            buffer->out_of_memory = true;
            return;
        }
        length = (size_t)result;
        if (length < room) {
            buffer->size += length;
            return;
        }
    }
}

static int to_lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool nd_equal_ignoring_case(const char *a, const char *b) {
    while (*a && to_lower_case(*a) == to_lower_case(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

const char *nd_find_bytes(const char *start, const char *end, const char *pattern, size_t length) {
    for (const char *at = start; (size_t)(end - at) >= length; at++) {
        if (*at == *pattern && memcmp(at, pattern, length) == 0) {
            return at;
        }
    }
    return NULL;
}

uint32_t nd_uint32_at(const char *bytes) {
    const unsigned char *b = (const unsigned char *)bytes;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}
