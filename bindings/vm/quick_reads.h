// Inline reads of Lua's stack, userdata and tables. Each does what a function of Lua's API does,
// but a script makes dozens of such calls for each vector that it uses, and inline they cost a
// fraction as much.
#ifndef VM_QUICK_READS_H
#define VM_QUICK_READS_H

#include "layout.h"

// Returns the value at a stack position, or NULL for a pseudo-index or a position above the top.
static inline const vm_value *vm_value_at(lua_State *L, int index) {
    const vm_thread *thread = vm_thread_of(L);
    if (index > 0) {
        return index < thread->top - thread->frame->function ? thread->frame->function + index
                                                             : NULL;
    }
    return index > LUA_REGISTRYINDEX ? thread->top + index : NULL;
}

// Returns an upvalue of the C closure that is running, counting from 1.
static inline const vm_value *vm_own_upvalue(lua_State *L, int number) {
    const vm_c_closure *closure = vm_thread_of(L)->frame->function->payload.pointer;
    return &closure->upvalues[number - 1];
}

// Returns what lua_touserdata does for a full userdata.
static inline void *vm_memory_of(vm_userdata *userdata) {
    return userdata->user_value_count == 0
               ? (char *)userdata + offsetof(vm_bare_userdata, memory)
               : (char *)&userdata->user_values[userdata->user_value_count];
}

// Returns the entry of a table whose key is a short string, or NULL. The entry's value may be nil.
static inline const vm_node *vm_find_short_key(const vm_table *table, const vm_string *key) {
    const vm_node *node = &table->nodes[key->hash & ((1u << table->log2_node_count) - 1)];
    while (node->key_tag != VM_SHORT_STRING_TAG || node->key.pointer != key) {
        if (node->next == 0) {
            return NULL;
        }
        node += node->next;
    }
    return node;
}

#endif
