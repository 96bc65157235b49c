// The Lua library as bytecode that is compiled into a host. Parsing the source would take most of
// the time that a start takes.
#ifndef SCRIPT_PRECOMPILED_H
#define SCRIPT_PRECOMPILED_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Each file of the Lua library must be smaller than this many bytes.
#define SCRIPT_LARGEST_SOURCE (1 << 20)

// One module of the library.
typedef struct script_precompiled {
    const char *module; // The name to `require`, or NULL at the end of the list.
    // The hash of the source. The bytecode is used only while the module's file has the same hash.
    uint64_t digest;
    const unsigned char *code;
    size_t size; // The size of `code`, in bytes.
} script_precompiled;

// The list of modules, which precompile.c generates during the build.
extern const script_precompiled script_precompiled_library[];

// Hashes a source text. This is FNV-1a, changed to take eight bytes at a time for speed. A
// multiplication carries a change only toward the high bits, so those are folded back after each
// one.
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
