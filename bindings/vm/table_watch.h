// Reports the keys that are added to chosen tables, and lets such a table own a block of C memory.
// `next` keeps its index of a table's keys up to date with this.
#ifndef VM_TABLE_WATCH_H
#define VM_TABLE_WATCH_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

// The first member of a structure that a table owns.
typedef struct vm_attachment {
    uint64_t header; // Private.
} vm_attachment;

typedef struct vm_table_listener {
    // A watched table has been given a value for the key on top of the stack, which it may have had
    // already. `attachment` may be NULL. This runs inside an assignment, so it may use only three
    // more stack slots, and must not raise, make a Lua object, or change the table's attachment.
    void (*on_key)(lua_State *L, vm_attachment *attachment);
    // Frees an attachment that has been replaced, or whose table is being freed.
    void (*release)(vm_attachment *attachment, lua_Alloc allocate, void *context);
} vm_table_listener;

// Call this once, before the functions below. The listener must outlive the state.
void vm_set_table_listener(lua_State *L, const vm_table_listener *listener);

// Watches the table at stack position `table` from now on. Returns whether it was watched already.
bool vm_watch_table(lua_State *L, int table);

// Returns the table's attachment, or NULL.
vm_attachment *vm_get_attachment(lua_State *L, int table);

// Replaces the table's attachment, and watches the table. `attachment` may be NULL.
void vm_set_attachment(lua_State *L, int table, vm_attachment *attachment);

// Returns a number that changes at each vm_forget_key_order.
uint64_t vm_key_order_epoch(lua_State *L);

#endif
