// Growable arrays of plain records, aligned to a cache line.
//
// Only reserving can fail. Code that must not stop half-way reserves first, then pushes.
#ifndef ND_ARRAY_H
#define ND_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ND_CACHE_LINE 64
#define ND_NONE UINT32_MAX // An index that refers to nothing.

// Zeroed, it is an empty array.
#define ND_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

typedef ND_ARRAY(uint32_t) nd_indices;

// Makes room for `wanted` items in all. Returns false, with the array unchanged, if it cannot.
#define nd_reserve(array, wanted)                                                                  \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     nd_array_grow((void *)&(array)->items, &(array)->capacity, (array)->count, (wanted),          \
                   sizeof *(array)->items))

#define nd_reserve_more(array, extra) nd_reserve(array, (size_t)(array)->count + (extra))

// Empties the array and gives it `wanted` items of no particular value.
#define nd_refill(array, wanted)                                                                   \
    ((array)->count = 0, nd_reserve(array, wanted) && ((array)->count = (uint32_t)(wanted), true))

// These two need the room to be reserved.
#define nd_push(array, item) ((array)->items[(array)->count++] = (item))
#define nd_copy(to, from)                                                                          \
    ((to)->count = (from)->count,                                                                  \
     nd_copy_bytes((to)->items, (from)->items, (from)->count * sizeof *(to)->items))

#define nd_bytes(array) ((uint64_t)(array)->count * sizeof *(array)->items)

#define nd_free(array)                                                                             \
    (nd_deallocate((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

bool nd_array_grow(void *items_field, uint32_t *capacity, uint32_t count, size_t wanted,
                   size_t item_size);

// Zeroed memory on a cache line boundary, for nd_deallocate() and never free().
void *nd_allocate(size_t size);
void nd_deallocate(void *memory); // Takes NULL.

// Asks for memory that is about to be read. A function that does no more than this must always be
// inlined: GCC finds that it has no effect, and drops the call.
__attribute__((always_inline)) static inline void nd_prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += ND_CACHE_LINE) {
        __builtin_prefetch((const char *)memory + at);
    }
}

// Unlike memcpy, takes NULL when there is nothing to copy.
static inline void nd_copy_bytes(void *to, const void *from, size_t size) {
    if (size > 0) {
        memcpy(to, from, size);
    }
}

#endif
