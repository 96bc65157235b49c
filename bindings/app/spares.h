// Small blocks that Lua has freed, kept for its next objects of the same size. The collector frees
// far more at a time than malloc keeps at hand, and a script's every vector is one.
#ifndef HOST_SPARES_H
#define HOST_SPARES_H

#include <stdlib.h>
#include <string.h>

#define HOST_LARGEST_SPARE 128 // Bytes, as is the most that is kept.
#ifdef __SANITIZE_ADDRESS__
#define HOST_MOST_SPARES 0 // They would hide a use after a free.
#else
#define HOST_MOST_SPARES (16 << 20)
#endif

// Each block is malloc's, and starts with the address of the next.
typedef struct host_spares {
    void *first[HOST_LARGEST_SPARE / sizeof(void *) + 1];
    size_t bytes;
} host_spares;

static inline void **host_spares_of(host_spares *spares, size_t size) {
    return size <= HOST_LARGEST_SPARE && size % sizeof(void *) == 0
               ? &spares->first[size / sizeof(void *)]
               : NULL;
}

static inline void *host_take_block(host_spares *spares, size_t size) {
    void **first = host_spares_of(spares, size), *block = first ? *first : NULL;
    if (!block) {
        return malloc(size);
    }
    *first = *(void **)block;
    __builtin_prefetch(*first);
    spares->bytes -= size;
    return block;
}

static inline void host_return_block(host_spares *spares, void *block, size_t size) {
    void **first = host_spares_of(spares, size);
    if (!block || !first || spares->bytes + size > HOST_MOST_SPARES) {
        free(block);
        return;
    }
    *(void **)block = *first;
    *first = block;
    spares->bytes += size;
}

// As realloc. A size that is kept is also taken from the spares, or they would only pile up.
static inline void *host_resize_block(host_spares *spares, void *block, size_t old_size,
                                      size_t size) {
    if (!host_spares_of(spares, size)) {
        return realloc(block, size);
    }
    void *moved = host_take_block(spares, size);
    if (moved && block) {
        memcpy(moved, block, old_size < size ? old_size : size);
        host_return_block(spares, block, old_size);
    }
    return moved;
}

#endif
