// Growing arrays: the place where a world gets its memory.
#include "array.h"

static void *allocate_lines(size_t size) {
    return aligned_alloc(ND_CACHE_LINE, (size / ND_CACHE_LINE + 1) * ND_CACHE_LINE);
}

void *nd_allocate(size_t size) {
    void *memory = allocate_lines(size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool nd_array_grow(void *items_field, uint32_t *capacity, uint32_t count, size_t wanted,
                   size_t item_size) {
    // The spare half keeps growth linear, and absorbs the tick-to-tick changes of a warm world.
    size_t roomy = wanted + wanted / 2 + 16;
    void *items = wanted < ND_NONE / 2 ? allocate_lines(roomy * item_size) : NULL;
    if (!items) {
        return false;
    }
    void *old;
    memcpy(&old, items_field, sizeof old);
    nd_copy_bytes(items, old, count * item_size);
    free(old);
    memcpy(items_field, &items, sizeof items);
    *capacity = (uint32_t)roomy;
    return true;
}
