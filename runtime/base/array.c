// Growing arrays: the place where a world gets its memory.
#include "array.h"

// Not aligned_alloc: glibc's cannot use a freed block for the next of the same size while small
// blocks lie beside it, so the heap would grow by each shape or snapshot that is replaced.
// The byte before the lines says how far back malloc's block starts.
static void *allocate_lines(size_t size) {
    unsigned char *block = malloc((size / ND_CACHE_LINE + 2) * ND_CACHE_LINE);
    if (!block) {
        return NULL;
    }
    size_t gap = ND_CACHE_LINE - (uintptr_t)block % ND_CACHE_LINE;
    block[gap - 1] = (unsigned char)gap;
    return block + gap;
}

void nd_deallocate(void *memory) {
    if (memory) {
        unsigned char *lines = memory;
        free(lines - lines[-1]);
    }
}

void *nd_allocate(size_t size) {
    void *memory = allocate_lines(size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool nd_array_grow(void *items_field, uint32_t *capacity, uint32_t count, size_t wanted,
                   size_t item_size) {
    // The spare half keeps growth linear, and absorbs the tick-to-tick changes of a warm world.
    // An array that is filled once, as a snapshot's are, has no use for it.
    size_t roomy = wanted + (*capacity > 0 ? wanted / 2 : 0) + 16;
    void *items = wanted < ND_NONE / 2 ? allocate_lines(roomy * item_size) : NULL;
    if (!items) {
        return false;
    }
    void *old;
    memcpy(&old, items_field, sizeof old);
    nd_copy_bytes(items, old, count * item_size);
    nd_deallocate(old);
    memcpy(items_field, &items, sizeof items);
    *capacity = (uint32_t)roomy;
    return true;
}
