// A sorted set of table keys, in C memory. It keeps no Lua object alive, and never reads one.
#ifndef SCRIPT_KEY_TREE_H
#define SCRIPT_KEY_TREE_H

#include "layout.h"
#include "sort_key.h"

typedef struct script_key_node {
    struct script_key_node *children[2]; // The earlier keys, and the later ones.
    uint64_t priority;
    script_sort_key key; // Its text is the copy below.
    vm_value value;
    char text[];
} script_key_node;

// A zeroed tree is empty.
typedef struct script_key_tree {
    script_key_node *root;
    size_t count;
    uint64_t random;
} script_key_tree;

// Adds the key on top of the stack, unless the tree has it. Returns false if memory runs out.
bool script_key_tree_add(script_key_tree *tree, lua_State *L);

// Removes a key, if the tree has it.
void script_key_tree_remove(script_key_tree *tree, lua_State *L, const script_sort_key *key);

// Returns the first node after `key`, or the first of all if `key` is NULL. NULL if there is none.
const script_key_node *script_key_tree_after(const script_key_tree *tree,
                                             const script_sort_key *key);

void script_key_tree_free(script_key_tree *tree, lua_Alloc allocate, void *context);

#endif
