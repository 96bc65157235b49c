// The Lua library as it was compiled with the program, since parsing it is most of a start.
#ifndef SCRIPT_PRECOMPILED_H
#define SCRIPT_PRECOMPILED_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SCRIPT_LARGEST_SOURCE (1 << 20) // Bytes in a file of the library.

typedef struct script_precompiled {
    const char *module; // NULL at the end of the list.
    uint64_t digest;    // Of its source. It is used only in place of a file that still has that.
    const unsigned char *code;
    size_t size;
} script_precompiled;

// precompile.c writes this.
extern const script_precompiled script_precompiled_library[];

// FNV-1a, but eight bytes at a time, and with the high bits folded back.
static inline uint64_t script_digest_source(const char *text, size_t size) {
    uint64_t digest = size;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        if (size - at >= 8) {
            memcpy(&word, text + at, 8);
        } else {
            memcpy(&word, text + at, size - at);
        }
        digest = (digest ^ word) * 0x100000001b3u;
        digest ^= digest >> 29;
    }
    return digest;
}

#endif
