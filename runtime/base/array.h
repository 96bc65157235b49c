// Growable arrays of plain structs, aligned to a cache line.
//
// Only reserving can fail. Code that must not stop half-way reserves first, then pushes.
#ifndef ND_ARRAY_H
#define ND_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ND_CACHE_LINE 64   // Size of a cache line, in bytes.
#define ND_NONE UINT32_MAX // An index that refers to nothing.

// Declares an array of `type`. A zero-initialised array is valid and empty.
#define ND_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

typedef ND_ARRAY(uint32_t) nd_indices;

// Makes room for `wanted` items in total. If memory runs out, returns false and leaves the array
// unchanged.
#define nd_reserve(array, wanted)                                                                  \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     nd_array_grow((void *)&(array)->items, &(array)->capacity, (array)->count, (wanted),          \
                   sizeof *(array)->items))

// Makes room for `extra` items beyond the current count.
#define nd_reserve_more(array, extra) nd_reserve(array, (size_t)(array)->count + (extra))

// Discards the contents and sets the count to `wanted`. The new items are uninitialised. Returns
// false if memory runs out.
#define nd_clear_and_resize(array, wanted)                                                         \
    ((array)->count = 0, nd_reserve(array, wanted) && ((array)->count = (uint32_t)(wanted), true))

// nd_push and nd_copy never allocate: the caller must have reserved the room.
#define nd_push(array, item) ((array)->items[(array)->count++] = (item))
#define nd_copy(to, from)                                                                          \
    ((to)->count = (from)->count,                                                                  \
     nd_copy_bytes((to)->items, (from)->items, (from)->count * sizeof *(to)->items))

// The size in bytes of the items in use.
#define nd_bytes(array) ((uint64_t)(array)->count * sizeof *(array)->items)

// Frees the items and leaves an empty array.
#define nd_free(array)                                                                             \
    (nd_deallocate((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

// The slow path of nd_reserve. `items_field` is the address of the array's `items` pointer.
bool nd_array_grow(void *items_field, uint32_t *capacity, uint32_t count, size_t wanted,
                   size_t item_size);

// Returns zeroed memory that starts on a cache line, or NULL. Free it with nd_deallocate, never
// with free.
void *nd_allocate(size_t size);
void nd_deallocate(void *memory); // Does nothing if `memory` is NULL.

// Prefetches memory that is about to be read. Any function that only prefetches must be
// force-inlined: otherwise GCC finds that the function has no effect, and drops the call.
__attribute__((always_inline)) static inline void nd_prefetch(const void *memory, size_t size) {
    for (size_t at = 0; at < size; at += ND_CACHE_LINE) {
        __builtin_prefetch((const char *)memory + at);
    }
}

// A memcpy that accepts NULL pointers when `size` is zero.
static inline void nd_copy_bytes(void *to, const void *from, size_t size) {
    if (size > 0) {
        memcpy(to, from, size);
    }
}

#endif
