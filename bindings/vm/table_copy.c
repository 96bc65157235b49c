// Copies a table's two parts byte for byte, and tells the garbage collector what it must know.
#include "table_copy.h"

#include <string.h>

static bool have_same_sizes(const vm_table *a, const vm_table *b) {
    return vm_array_size(a) == vm_array_size(b) && vm_node_count(a) == vm_node_count(b);
}

// Pushes an empty table with parts of the same sizes as those of `model`.
static vm_table *push_table_like(lua_State *L, const vm_table *model) {
    for (;; lua_pop(L, 1)) {
        lua_createtable(L, (int)vm_array_size(model), (int)vm_node_count(model));
        // Making the table can run a finalizer, which might have resized the model.
        if (have_same_sizes(vm_table_at(L, -1), model)) {
            return vm_table_at(L, -1);
        }
    }
}

// If the collector has already looked into the table in this cycle, it would miss the objects that
// were written there directly. Storing each again through the API makes it look once more.
static void show_to_collector(lua_State *L, int index) {
    vm_table *table = vm_table_at(L, index);
    for (size_t i = vm_array_size(table); i-- > 0 && table->marks & VM_BLACK;) {
        if (table->array[i].tag & VM_COLLECTABLE) {
            vm_push(L, table->array[i].payload, table->array[i].tag);
            lua_rawseti(L, index, (lua_Integer)i + 1);
        }
    }
    for (size_t i = vm_node_count(table); i-- > 0 && table->marks & VM_BLACK;) {
        const vm_node node = table->nodes[i];
        if (!vm_is_nil(node.value_tag)) {
            // The collector is told only of a stored value, so the key is stored as one first.
            vm_push(L, node.key, node.key_tag);
            vm_push(L, node.value, node.value_tag);
            vm_push(L, node.key, node.key_tag);
            vm_push(L, node.key, node.key_tag);
            lua_rawset(L, index);
            lua_rawset(L, index);
        }
    }
}

// Fills the table at stack position `index` from one with parts of the same sizes.
static void copy_contents(lua_State *L, int index, const vm_table *from) {
    vm_table *to = vm_table_at(L, index);
    size_t array_size = vm_array_size(from), node_count = vm_node_count(from);
    if (array_size > 0) {
        memcpy(to->array, from->array, array_size * sizeof *to->array);
    }
    for (size_t i = 0; i < node_count; i++) {
        vm_node *node = &to->nodes[i];
        *node = from->nodes[i];
        // Nothing keeps a removed entry's key alive. The collector would mark it in the same way.
        if (vm_is_nil(node->value_tag) && node->key_tag & VM_COLLECTABLE) {
            node->key_tag = VM_DEAD_KEY_TAG;
        }
    }
    if (node_count > 0) {
        to->last_free = to->nodes + (from->last_free - from->nodes);
    }
    show_to_collector(L, index);
    // The other flags remember which metamethods a metatable lacks. Zero means "not known".
    to->flags = from->flags & VM_LIMIT_IS_HINT;
    to->array_limit = from->array_limit;
}

void vm_push_table_copy(lua_State *L, int table) {
    const vm_table *original = vm_table_at(L, table);
    push_table_like(L, original);
    copy_contents(L, lua_gettop(L), original);
}

static bool nodes_match(const vm_node *a, const vm_node *b) {
    if (a->next != b->next) {
        return false;
    }
    if (vm_is_nil(a->value_tag) && (a->key_tag & VM_COLLECTABLE || a->key_tag == VM_DEAD_KEY_TAG)) {
        return vm_is_nil(b->value_tag) && b->key_tag == VM_DEAD_KEY_TAG;
    }
    return vm_is_identical(a->value, a->value_tag, b->value, b->value_tag) &&
           vm_is_identical(a->key, a->key_tag, b->key, b->key_tag);
}

bool vm_table_matches(const vm_table *table, const vm_table *copy) {
    size_t array_size = vm_array_size(table), node_count = vm_node_count(table);
    if (!have_same_sizes(table, copy) || table->array_limit != copy->array_limit ||
        (node_count > 0 && table->last_free - table->nodes != copy->last_free - copy->nodes)) {
        return false;
    }
    for (size_t i = 0; i < array_size; i++) {
        const vm_value *a = &table->array[i], *b = &copy->array[i];
        if (!vm_is_identical(a->payload, a->tag, b->payload, b->tag)) {
            return false;
        }
    }
    for (size_t i = 0; i < node_count; i++) {
        if (!nodes_match(&table->nodes[i], &copy->nodes[i])) {
            return false;
        }
    }
    return true;
}

// Gives `to` the parts that `from` describes.
static void take_parts(vm_table *to, const vm_table *from) {
    to->flags = from->flags & VM_LIMIT_IS_HINT;
    to->log2_node_count = from->log2_node_count;
    to->array_limit = from->array_limit;
    to->array = from->array;
    to->nodes = from->nodes;
    to->last_free = from->last_free;
}

void vm_restore_table(lua_State *L, int table, int copy) {
    table = lua_absindex(L, table);
    vm_table *original = vm_table_at(L, table);
    const vm_table *saved = vm_table_at(L, copy);
    if (!have_same_sizes(original, saved)) {
        // Lua allocates the new parts for a spare table, and frees the old ones with that table.
        vm_table *spare = push_table_like(L, saved);
        const vm_table old = *original;
        take_parts(original, spare);
        take_parts(spare, &old);
        lua_pop(L, 1);
    }
    copy_contents(L, table, saved);
}

size_t vm_table_bytes(const vm_table *table) {
    return sizeof *table + vm_array_size(table) * sizeof(vm_value) +
           vm_node_count(table) * sizeof(vm_node);
}
