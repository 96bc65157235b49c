// Cache-line-aligned allocation, and the growth of arrays. A world gets all of its memory here.
#include "array.h"

#include "thread_allocator.h"

// What lies just before the memory that allocate_aligned returns.
typedef struct block_header {
    nd_allocator allocator;
    void *block; // What the allocator returned.
    size_t size; // What it was asked for, in bytes.
} block_header;

// Allocates `size` bytes that start on a cache line, and rounds them up to whole lines.
//
// aligned_alloc is avoided on purpose: glibc's cannot reuse a freed block for the next request of
// the same size while small blocks lie beside it, so the heap would grow with each shape or
// snapshot that is replaced.
static void *allocate_aligned(size_t size) {
    nd_allocator from = nd_thread_allocator;
    size_t total = (size / ND_CACHE_LINE + 2) * ND_CACHE_LINE + sizeof(block_header);
    char *block = from.function ? from.function(from.context, NULL, 0, total) : malloc(total);
    if (!block) {
        return NULL;
    }
    char *memory = block + sizeof(block_header);
    memory += -(uintptr_t)memory % ND_CACHE_LINE;
    ((block_header *)memory)[-1] = (block_header){from, block, total};
    return memory;
}

void nd_deallocate(void *memory) {
    if (!memory) {
        return;
    }
    block_header header = ((block_header *)memory)[-1];
    if (header.allocator.function) {
        header.allocator.function(header.allocator.context, header.block, header.size, 0);
    } else {
        free(header.block);
    }
}

void *nd_allocate(size_t size) {
    void *memory = allocate_aligned(size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool nd_array_grow(void *items_field, uint32_t *capacity, uint32_t count, size_t wanted,
                   size_t item_size) {
    // Growing by half keeps the total cost of growth linear, and absorbs the tick-to-tick changes
    // of a running world. The first allocation gets no such extra, because many arrays (a
    // snapshot's, for example) are filled only once.
    size_t new_capacity = wanted + (*capacity > 0 ? wanted / 2 : 0) + 16;
    void *items = wanted < ND_NONE / 2 ? allocate_aligned(new_capacity * item_size) : NULL;
    if (!items) {
        return false;
    }
    void *old;
    memcpy(&old, items_field, sizeof old);
    nd_copy_bytes(items, old, count * item_size);
    nd_deallocate(old);
    memcpy(items_field, &items, sizeof items);
    *capacity = (uint32_t)new_capacity;
    return true;
}
