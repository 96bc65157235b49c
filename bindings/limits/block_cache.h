// Free lists of small memory blocks, in front of an allocator. Every vector that a script makes is
// such a block, and Lua's collector frees far more of them at a time than malloc's own caches hold.
#ifndef HOST_BLOCK_CACHE_H
#define HOST_BLOCK_CACHE_H

#include <lua.h>
#include <string.h>

#define HOST_MAX_CACHED_BLOCK 128 // The size of the largest block that is cached, in bytes.

// The most bytes that the cache holds in all. Cached blocks would hide a use after free from
// AddressSanitizer.
#ifdef __SANITIZE_ADDRESS__
#define HOST_CACHE_CAPACITY 0
#else
#define HOST_CACHE_CAPACITY (16 << 20)
#endif

// There is a list for each size that is a multiple of a pointer's. Each block came from `allocate`,
// and while it is in a list, it starts with the address of the next.
typedef struct host_block_cache {
    void *free_lists[HOST_MAX_CACHED_BLOCK / sizeof(void *) + 1];
    size_t bytes; // The total size of the blocks in the lists.
    lua_Alloc allocate;
    void *context; // For `allocate`.
} host_block_cache;

// Returns the head of the list for a size, or NULL if blocks of that size are not cached.
static inline void **host_free_list(host_block_cache *cache, size_t size) {
    return size <= HOST_MAX_CACHED_BLOCK && size % sizeof(void *) == 0
               ? &cache->free_lists[size / sizeof(void *)]
               : NULL;
}

static inline void *host_allocate_block(host_block_cache *cache, size_t size) {
    void **head = host_free_list(cache, size), *block = head ? *head : NULL;
    if (!block) {
        return cache->allocate(cache->context, NULL, 0, size);
    }
    *head = *(void **)block;
    __builtin_prefetch(*head);
    cache->bytes -= size;
    return block;
}

static inline void host_free_block(host_block_cache *cache, void *block, size_t size) {
    void **head = host_free_list(cache, size);
    if (!block) {
        return;
    }
    if (!head || cache->bytes + size > HOST_CACHE_CAPACITY) {
        cache->allocate(cache->context, block, size, 0);
        return;
    }
    *(void **)block = *head;
    *head = block;
    cache->bytes += size;
}

// Like realloc. A block of a cached size always comes from the cache, since otherwise that size's
// list would only ever grow.
static inline void *host_resize_block(host_block_cache *cache, void *block, size_t old_size,
                                      size_t size) {
    if (!host_free_list(cache, size)) {
        return cache->allocate(cache->context, block, old_size, size);
    }
    void *resized = host_allocate_block(cache, size);
    if (resized && block) {
        memcpy(resized, block, old_size < size ? old_size : size);
        host_free_block(cache, block, old_size);
    }
    return resized;
}

static inline void host_empty_cache(host_block_cache *cache) {
    for (size_t size = sizeof(void *); size <= HOST_MAX_CACHED_BLOCK; size += sizeof(void *)) {
        for (void **head = host_free_list(cache, size); *head;) {
            void *block = *head;
            *head = *(void **)block;
            cache->allocate(cache->context, block, size, 0);
        }
    }
    cache->bytes = 0;
}

#endif
