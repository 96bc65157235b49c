// Sits between Lua and the three functions by which it adds a key to a table.
#include "block_header.h"
#include "layout.h"

// Lua's own, from ltable.h.
void luaH_finishset(lua_State *L, void *table, const vm_value *key, const vm_value *slot,
                    vm_value *value);
void luaH_set(lua_State *L, void *table, const vm_value *key, vm_value *value);
void luaH_setint(lua_State *L, void *table, lua_Integer key, vm_value *value);

static block_header *header_of(const void *table) {
    return (block_header *)table - 1;
}

static bool is_reported(const void *table, const vm_value *value) {
    return (*header_of(table) & IS_WATCHED) && !vm_is_nil(value->tag);
}

// Reports the key on top of the stack, and pops it. Lua keeps five spare slots above every frame,
// for calling a metamethod at just this point.
static void report_key(lua_State *L, const void *table) {
    heap_of(L)->listener->on_key(L, attachment_in(*header_of(table)));
    lua_pop(L, 1);
}

// redirections.cmake has Lua call these three in place of its own.

void vm_finishset(lua_State *L, void *table, const vm_value *key, const vm_value *slot,
                  vm_value *value) {
    if (!is_reported(table, value)) {
        luaH_finishset(L, table, key, slot, value);
        return;
    }
    luaH_finishset(L, table, key, slot, value);
    vm_push(L, key->payload, key->tag);
    report_key(L, table);
}

void vm_set(lua_State *L, void *table, const vm_value *key, vm_value *value) {
    luaH_set(L, table, key, value);
    if (is_reported(table, value)) {
        vm_push(L, key->payload, key->tag);
        report_key(L, table);
    }
}

void vm_setint(lua_State *L, void *table, lua_Integer key, vm_value *value) {
    luaH_setint(L, table, key, value);
    if (is_reported(table, value)) {
        lua_pushinteger(L, key);
        report_key(L, table);
    }
}

void vm_set_table_listener(lua_State *L, const vm_table_listener *listener) {
    heap_of(L)->listener = listener;
}

bool vm_watch_table(lua_State *L, int table) {
    block_header *header = header_of(lua_topointer(L, table));
    bool was_watched = *header & IS_WATCHED;
    *header |= IS_WATCHED;
    return was_watched;
}

vm_attachment *vm_get_attachment(lua_State *L, int table) {
    return attachment_in(*header_of(lua_topointer(L, table)));
}

void vm_set_attachment(lua_State *L, int table, vm_attachment *attachment) {
    block_header *header = header_of(lua_topointer(L, table));
    vm_attachment *old = attachment_in(*header);
    *header = (old ? old->header : *header) | IS_WATCHED;
    if (old) {
        const vm_heap *heap = heap_of(L);
        heap->listener->release(old, heap->allocate, heap->context);
    }
    if (attachment) {
        attachment->header = *header;
        *header = (uintptr_t)attachment | IS_WATCHED | HAS_ATTACHMENT;
    }
}

uint64_t vm_key_order_epoch(lua_State *L) {
    return heap_of(L)->key_order_epoch;
}
