// A treap (Seidel and Aragon): a binary search tree in which each node has a random priority that
// is no higher than its parent's, which keeps the tree balanced.
#include "key_tree.h"

#include <string.h>

// Returns the link that holds `key`, or the empty link where it belongs.
static script_key_node **find_link(script_key_node **link, const script_sort_key *key) {
    for (int order; *link && (order = script_compare_keys(key, &(*link)->key)) != 0;) {
        link = &(*link)->children[order > 0];
    }
    return link;
}

// Puts a node below those of higher priority, and splits what was there into its two subtrees.
static void insert(script_key_node **link, script_key_node *node) {
    while (*link && (*link)->priority > node->priority) {
        link = &(*link)->children[script_compare_keys(&node->key, &(*link)->key) > 0];
    }
    script_key_node *rest = *link, **ends[2] = {&node->children[0], &node->children[1]};
    *link = node;
    while (rest) {
        bool is_later = script_compare_keys(&rest->key, &node->key) > 0;
        *ends[is_later] = rest;
        ends[is_later] = &rest->children[!is_later];
        rest = *ends[is_later];
    }
    *ends[0] = *ends[1] = NULL;
}

bool script_key_tree_add(script_key_tree *tree, lua_State *L) {
    script_sort_key key = script_make_sort_key(L, -1);
    if (*find_link(&tree->root, &key)) {
        return true;
    }
    void *context;
    lua_Alloc allocate = lua_getallocf(L, &context);
    script_key_node *node = allocate(context, NULL, 0, sizeof *node + key.length);
    if (!node) {
        return false;
    }
    if (key.text) {
        key.text = memcpy(node->text, key.text, key.length);
    }
    node->key = key;
    node->value = vm_thread_of(L)->top[-1];
    // Knuth's 64-bit linear congruential generator.
    node->priority = tree->random = tree->random * 6364136223846793005u + 1442695040888963407u;
    insert(&tree->root, node);
    tree->count++;
    return true;
}

static void free_node(script_key_node *node, lua_Alloc allocate, void *context) {
    allocate(context, node, sizeof *node + node->key.length, 0);
}

void script_key_tree_remove(script_key_tree *tree, lua_State *L, const script_sort_key *key) {
    script_key_node **link = find_link(&tree->root, key), *removed = *link;
    if (!removed) {
        return;
    }
    // The two subtrees are merged in its place, by priority.
    script_key_node *sides[2] = {removed->children[0], removed->children[1]};
    while (sides[0] && sides[1]) {
        bool side = sides[1]->priority > sides[0]->priority;
        *link = sides[side];
        link = &sides[side]->children[!side];
        sides[side] = *link;
    }
    *link = sides[0] ? sides[0] : sides[1];
    tree->count--;
    void *context;
    lua_Alloc allocate = lua_getallocf(L, &context);
    free_node(removed, allocate, context);
}

const script_key_node *script_key_tree_after(const script_key_tree *tree,
                                             const script_sort_key *key) {
    const script_key_node *found = NULL;
    for (const script_key_node *node = tree->root; node;) {
        bool is_later = !key || script_compare_keys(&node->key, key) > 0;
        found = is_later ? node : found;
        node = node->children[!is_later];
    }
    return found;
}

// Rotates earlier keys up until the root has none, so that it needs no recursion.
void script_key_tree_free(script_key_tree *tree, lua_Alloc allocate, void *context) {
    for (script_key_node *node = tree->root, *next; node; node = next) {
        next = node->children[0];
        if (next) {
            node->children[0] = next->children[1];
            next->children[1] = node;
        } else {
            next = node->children[1];
            free_node(node, allocate, context);
        }
    }
    *tree = (script_key_tree){0};
}
