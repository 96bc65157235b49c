// What heap.c keeps for each Lua state and each block of memory. Only this folder includes it.
#ifndef VM_BLOCK_HEADER_H
#define VM_BLOCK_HEADER_H

#include "table_watch.h"

// Lua does not say what a block holds when it frees it, so every block has a header. The header is
// an age times AGE_UNIT, plus any flags. With HAS_ATTACHMENT it is instead the address of a
// vm_attachment, plus both flags, and the attachment holds the ordinary header.
typedef uint64_t block_header;
enum {
    IS_WATCHED = 1,
    HAS_ATTACHMENT = 2,
    AGE_UNIT = 4
};

typedef struct vm_heap {
    lua_Alloc allocate; // The host's allocator, and its context.
    void *context;
    block_header newest;
    uint64_t key_order_epoch;
    const vm_table_listener *listener;
    // The block of the main thread, which lua_close frees last. The heap is freed with it.
    block_header *main_block;
} vm_heap;

// Lua's own lua_getallocf, renamed by redirections.cmake.
lua_Alloc vm_stock_getallocf(lua_State *L, void **context);

static inline vm_heap *heap_of(lua_State *L) {
    void *context;
    vm_stock_getallocf(L, &context);
    return context;
}

static inline vm_attachment *attachment_in(block_header header) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the header is an address with flags in it.
    return header & HAS_ATTACHMENT ? (vm_attachment *)(uintptr_t)(header - header % AGE_UNIT)
                                   : NULL;
}

#endif
