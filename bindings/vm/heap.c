// Wraps the allocator of every Lua state, to put a header with an age in front of each block.
#include "heap.h"

#include "block_header.h"
#include "layout.h"

// Lua's own lua_newstate, renamed by redirections.cmake.
lua_State *vm_stock_newstate(lua_Alloc allocate, void *context);

static void *allocate_with_header(void *context, void *block, size_t old_size, size_t size) {
    vm_heap *self = context;
    block_header *header;
    if (!block) {
        // Here `old_size` is the type of the new object.
        header = size ? self->allocate(self->context, NULL, old_size, size + sizeof *header) : NULL;
        if (!header) {
            return NULL;
        }
        *header = self->newest += AGE_UNIT;
        return header + 1;
    }
    header = (block_header *)block - 1;
    old_size += sizeof *header;
    if (size > 0) {
        header = self->allocate(self->context, header, old_size, size + sizeof *header);
        return header ? header + 1 : NULL;
    }
    if (*header & HAS_ATTACHMENT) {
        self->listener->release(attachment_in(*header), self->allocate, self->context);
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
    vm_heap *self = f(ud, NULL, 0, sizeof *self);
    if (!self) {
        return NULL;
    }
    *self = (vm_heap){.allocate = f, .context = ud};
    lua_State *L = vm_stock_newstate(allocate_with_header, self);
    if (!L) {
        f(ud, self, sizeof *self, 0);
        return NULL;
    }
    self->main_block = header_of_thread(L);
    return L;
}

lua_Alloc lua_getallocf(lua_State *L, void **ud) {
    const vm_heap *self = heap_of(L);
    if (ud) {
        *ud = self->context;
    }
    return self->allocate;
}

void lua_setallocf(lua_State *L, lua_Alloc f, void *ud) {
    vm_heap *self = heap_of(L);
    self->allocate = f;
    self->context = ud;
}

#pragma GCC visibility pop

// Returns the header that holds the age of the value at stack position `index`, or NULL.
static block_header *header_at(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TTHREAD) {
        return header_of_thread(lua_tothread(L, index));
    }
    lua_pushvalue(L, index);
    vm_value value = *--vm_thread_of(L)->top;
    if (!(value.tag & VM_COLLECTABLE) || type == LUA_TSTRING) {
        return NULL;
    }
    block_header *header = (block_header *)value.payload.pointer - 1;
    vm_attachment *attachment = attachment_in(*header);
    return attachment ? &attachment->header : header;
}

uint64_t vm_age(lua_State *L, int index) {
    const block_header *header = header_at(L, index);
    return header ? *header / AGE_UNIT : 0;
}

void vm_set_age(lua_State *L, int index, uint64_t age) {
    block_header *header = header_at(L, index);
    if (header) {
        *header = age * AGE_UNIT + *header % AGE_UNIT;
        vm_forget_key_order(L);
    }
}

void vm_forget_key_order(lua_State *L) {
    heap_of(L)->key_order_epoch++;
}
