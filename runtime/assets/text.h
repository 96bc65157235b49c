// Text helpers for the importers that standard C lacks: a growing output buffer, and comparisons.
#ifndef ND_TEXT_H
#define ND_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes that grow as they are appended to. Start with a zeroed buffer, and free() its `bytes`.
typedef struct nd_text_buffer {
    char *bytes;
    size_t size, capacity;
    // Set when an append fails. Later appends do nothing, so one check at the end is enough.
    bool out_of_memory;
} nd_text_buffer;

// After a successful append, even of nothing, `bytes` is not NULL and has a zero after its end.
void nd_append_bytes(nd_text_buffer *buffer, const char *bytes, size_t size);
void nd_append_string(nd_text_buffer *buffer, const char *text);
// Appends what printf would print.
__attribute__((format(printf, 2, 3))) void nd_append_format(nd_text_buffer *buffer,
                                                            const char *format, ...);

// Compares two strings without regard to the case of ASCII letters.
bool nd_equal_ignoring_case(const char *a, const char *b);

// Finds the first occurrence of `pattern` between `start` and `end`, or returns NULL. Both may
// contain zero bytes. `length` is the pattern's, and must be at least 1.
const char *nd_find_bytes(const char *start, const char *end, const char *pattern, size_t length);

// Reads a little-endian 32-bit number from a binary file.
uint32_t nd_uint32_at(const char *bytes);

#endif
