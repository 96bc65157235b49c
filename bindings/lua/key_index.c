// The search behind `next`. A small table is scanned. A larger one that is searched a second time
// gets an index, which is a sorted tree of its keys, so that each search takes logarithmic time.
//
// The index hears of each key that is added. It finds that a key has been removed only when a
// search reaches that key. It never changes a result, so a checkpoint need not hold it.
#include "key_index.h"

#include "heap.h"
#include "key_tree.h"
#include "table_watch.h"

// A table with no more keys than this is quicker to scan than to index.
#define MAX_SCANNED_KEYS 8

// The stack positions of script_push_next_entry's arguments.
enum {
    TABLE = 1,
    KEY
};

typedef struct key_index {
    vm_attachment attachment;
    script_key_tree tree;
    uint64_t epoch; // The vm_key_order_epoch in which it was made.
    // The most keys that it may hold, so that removed ones cannot pile up.
    size_t capacity;
    bool is_incomplete; // A key has been left out, for lack of capacity or of memory.
    size_t searches;    // How many there have been since one found nothing.
} key_index;

// Adds the key on top of the stack.
static void add_key(lua_State *L, key_index *index) {
    index->is_incomplete = index->is_incomplete || index->tree.count >= index->capacity ||
                           !script_key_tree_add(&index->tree, L);
    // A table moves in the order if it is given a body.
    if (lua_istable(L, -1)) {
        vm_watch_table(L, -1);
    }
}

static void on_key(lua_State *L, vm_attachment *attachment) {
    if (attachment) {
        add_key(L, (key_index *)attachment);
    }
    if (script_is_body_field(L)) {
        vm_forget_key_order(L);
    }
}

static void release(vm_attachment *attachment, lua_Alloc allocate, void *context) {
    key_index *index = (key_index *)attachment;
    script_key_tree_free(&index->tree, allocate, context);
    allocate(context, index, sizeof *index, 0);
}

// Gives the table a new index, unless memory runs out.
static void build_index(lua_State *L, size_t count) {
    void *context;
    lua_Alloc allocate = lua_getallocf(L, &context);
    key_index *index = allocate(context, NULL, 0, sizeof *index);
    if (!index) {
        return;
    }
    *index = (key_index){.epoch = vm_key_order_epoch(L), .capacity = 2 * count};
    for (lua_pushnil(L); lua_next(L, TABLE);) {
        lua_pop(L, 1);
        add_key(L, index);
    }
    vm_set_attachment(L, TABLE, &index->attachment);
    if (index->is_incomplete) {
        vm_set_attachment(L, TABLE, NULL);
    }
}

// Returns the table's index, or NULL if it has none that is up to date.
static key_index *get_index(lua_State *L) {
    key_index *index = (key_index *)vm_get_attachment(L, TABLE);
    if (index && (index->is_incomplete || index->epoch != vm_key_order_epoch(L))) {
        vm_set_attachment(L, TABLE, NULL);
        return NULL;
    }
    return index;
}

// Pushes the first key after `after`, or nil, by looking at every key. Returns how many there are.
static size_t scan(lua_State *L, const script_sort_key *after) {
    script_sort_key first = {0};
    size_t count = 0;
    lua_pushnil(L);
    int result = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, TABLE); count++) {
        lua_pop(L, 1);
        script_sort_key key = script_make_sort_key(L, -1);
        if ((!after || script_compare_keys(&key, after) > 0) &&
            (lua_isnil(L, result) || script_compare_keys(&key, &first) < 0)) {
            first = key;
            lua_copy(L, -1, result);
        }
    }
    return count;
}

static int push_by_scanning(lua_State *L, const script_sort_key *after) {
    size_t count = scan(L, after);
    bool is_found = !lua_isnil(L, -1), is_end_of_list = !is_found && lua_isinteger(L, KEY);
    if (count > MAX_SCANNED_KEYS && !is_end_of_list && vm_watch_table(L, TABLE)) {
        build_index(L, count);
    }
    if (!is_found) {
        return 1;
    }
    lua_pushvalue(L, -1);
    lua_rawget(L, TABLE);
    return 2;
}

// These two push a node's key and that key's value. If the node is out of date they correct the
// index instead, and return false.

static bool push_string_entry(lua_State *L, const script_key_node *node) {
    // This can run a finalizer, which may change or free the index.
    lua_pushlstring(L, node->text, node->key.length);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, TABLE) != LUA_TNIL) {
        return true;
    }
    key_index *index = get_index(L);
    if (index) {
        script_sort_key key = script_make_sort_key(L, -2);
        script_key_tree_remove(&index->tree, L, &key);
    }
    return false;
}

static bool push_other_entry(lua_State *L, key_index *index, const script_key_node *node) {
    // The object may have been freed, but lua_rawget compares only addresses.
    vm_push(L, node->value.payload, node->value.tag);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, TABLE) == LUA_TNIL) {
        // Popping is not enough: the collector may later mark this slot as a function's register.
        lua_copy(L, -1, -2);
        script_key_tree_remove(&index->tree, L, &node->key);
        return false;
    }
    // The key may be a new object at a freed one's address, or a table whose body has changed.
    script_sort_key now = script_make_sort_key(L, -2);
    if (script_compare_keys(&now, &node->key) == 0) {
        return true;
    }
    script_key_tree_remove(&index->tree, L, &node->key);
    lua_pop(L, 1);
    add_key(L, index);
    return false;
}

static int push_end(lua_State *L, key_index *index) {
    // A whole traversal has paid for building the index, so its memory is given back.
    if (!lua_isnil(L, KEY) && index->searches >= index->tree.count / 2) {
        vm_set_attachment(L, TABLE, NULL);
    } else {
        index->searches = 0;
    }
    lua_pushnil(L);
    return 1;
}

int script_push_next_entry(lua_State *L) {
    script_sort_key key = script_make_sort_key(L, KEY);
    const script_sort_key *after = lua_isnil(L, KEY) ? NULL : &key;
    for (key_index *index; (index = get_index(L)); lua_settop(L, KEY)) {
        const script_key_node *node = script_key_tree_after(&index->tree, after);
        if (!node) {
            return push_end(L, index);
        }
        index->searches++;
        if ((node->value.tag & VM_TYPE_BITS) == LUA_TSTRING ? push_string_entry(L, node)
                                                            : push_other_entry(L, index, node)) {
            return 2;
        }
    }
    return push_by_scanning(L, after);
}

void script_open_key_index(lua_State *L) {
    static const vm_table_listener listener = {on_key, release};
    vm_set_table_listener(L, &listener);
}
