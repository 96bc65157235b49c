// Wraps the allocator of every Lua state, to put a header with an age in front of each block.
#include "heap.h"

#include <stdbool.h>

// Lua's own functions, renamed by redirections.cmake.
lua_State *vm_stock_newstate(lua_Alloc allocate, void *context);
lua_Alloc vm_stock_getallocf(lua_State *L, void **context);

// Lua does not say what a block holds when it frees it, so every block has a header.
typedef struct block_header {
    uint64_t age;
} block_header;

typedef struct heap {
    lua_Alloc allocate; // The host's allocator, and its context.
    void *context;
    uint64_t last_age, key_order_epoch;
    // The block of the main thread, which lua_close frees last. The heap is freed with it.
    block_header *main_block;
} heap;

// A value, and the start of a lua_State, as Lua 5.4's private headers have them.
typedef struct stack_slot {
    union {
        void *object;
        lua_Integer integer;
    } value;
    unsigned char tag;
} stack_slot;

typedef struct thread_start {
    void *next;
    unsigned char tag, marked, status, allow_hook;
    unsigned short call_count;
    stack_slot *top;
} thread_start;

#define COLLECTABLE_TAG_BIT 0x40

static heap *heap_of(lua_State *L) {
    void *context;
    vm_stock_getallocf(L, &context);
    return context;
}

static void *allocate_with_header(void *context, void *block, size_t old_size, size_t size) {
    heap *self = context;
    block_header *header;
    if (!block) {
        // Here `old_size` is the type of the new object.
        header = size ? self->allocate(self->context, NULL, old_size, size + sizeof *header) : NULL;
        if (!header) {
            return NULL;
        }
        header->age = ++self->last_age;
        return header + 1;
    }
    header = (block_header *)block - 1;
    old_size += sizeof *header;
    if (size > 0) {
        header = self->allocate(self->context, header, old_size, size + sizeof *header);
        return header ? header + 1 : NULL;
    }
    bool is_last = header == self->main_block;
    self->allocate(self->context, header, old_size, 0);
    if (is_last) {
        self->allocate(self->context, self, sizeof *self, 0);
    }
    return NULL;
}

static block_header *header_of_thread(lua_State *L) {
    return (block_header *)lua_getextraspace(L) - 1;
}

// These three take the place of Lua's own, for C modules too.
#pragma GCC visibility push(default)

lua_State *lua_newstate(lua_Alloc f, void *ud) {
    heap *self = f(ud, NULL, 0, sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (heap){.allocate = f, .context = ud};
    lua_State *L = vm_stock_newstate(allocate_with_header, self);
    if (!L) {
        f(ud, self, sizeof *self, 0);
        return NULL;
    }
    self->main_block = header_of_thread(L);
    return L;
}

lua_Alloc lua_getallocf(lua_State *L, void **ud) {
    const heap *self = heap_of(L);
    if (ud) {
        *ud = self->context;
    }
    return self->allocate;
}

void lua_setallocf(lua_State *L, lua_Alloc f, void *ud) {
    heap *self = heap_of(L);
    self->allocate = f;
    self->context = ud;
}

#pragma GCC visibility pop

// Returns the header of the value at stack position `index`, or NULL if it has no age.
static block_header *header_at(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TTHREAD) {
        return header_of_thread(lua_tothread(L, index));
    }
    lua_pushvalue(L, index);
    stack_slot slot = ((thread_start *)L)->top[-1];
    lua_pop(L, 1);
    bool has_age = (slot.tag & COLLECTABLE_TAG_BIT) && type != LUA_TSTRING;
    return has_age ? (block_header *)slot.value.object - 1 : NULL;
}

uint64_t vm_age(lua_State *L, int index) {
    const block_header *header = header_at(L, index);
    return header ? header->age : 0;
}

void vm_set_age(lua_State *L, int index, uint64_t age) {
    block_header *header = header_at(L, index);
    if (header) {
        header->age = age;
        vm_forget_key_order(L);
    }
}

void vm_forget_key_order(lua_State *L) {
    heap_of(L)->key_order_epoch++;
}
