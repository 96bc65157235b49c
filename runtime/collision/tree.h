// A dynamic bounding-volume hierarchy (BVH) with four children to a node. Its leaves are integers
// that the caller chooses, such as the indices of the bodies in a world.
//
// Inserting or moving a leaf only grows boxes, and marks the path to the root as dirty.
// nd_tree_rebuild then rebuilds the dirty nodes and keeps every other subtree intact, so its cost
// is proportional to what changed.
#ifndef ND_TREE_H
#define ND_TREE_H

#include "array.h"
#include "float4.h"

#define ND_TREE_LEAF 0x80000000u // Set in a child that is a leaf, not a node's index.
#define ND_TREE_MAX_HEIGHT 48    // A tree this tall is rebuilt, which bounds the stack of a search.
#define ND_TREE_STACK (3 * ND_TREE_MAX_HEIGHT + 16) // The size of a search's stack.

// A node has four slots for children. A slot id names one slot in the tree: the node's index times
// 4, plus the slot.
typedef struct nd_tree_node {
    // The children's boxes, indexed by axis and then by slot. An unused slot holds an empty box.
    _Alignas(ND_CACHE_LINE) nd_float4 low[3];
    nd_float4 high[3];
    uint32_t child[4]; // A node's index, a leaf with ND_TREE_LEAF set, or ND_NONE if unused.
    // The slot id that holds this node, or ND_NONE for the root. In a free node, the index of the
    // next free node.
    uint32_t parent;
    uint32_t height; // An upper bound on the number of nodes down to any leaf. Stale while dirty.
    bool dirty;      // Whether the next rebuild must replace this node.
} nd_tree_node;

// A leaf or a whole subtree, with its box: the input to building.
typedef struct nd_tree_item {
    nd_bounds bounds;
    uint32_t child;
} nd_tree_item;

typedef struct nd_tree {
    ND_ARRAY(nd_tree_node) nodes;
    nd_indices leaf_slots;        // The slot id of each leaf, indexed by leaf.
    ND_ARRAY(nd_tree_item) items; // Scratch memory for building.
    uint32_t root, first_free, leaf_count;
} nd_tree;

#define ND_EMPTY_TREE ((nd_tree){.root = ND_NONE, .first_free = ND_NONE})

static inline void nd_set_slot_bounds(nd_tree_node *node, uint32_t slot, nd_bounds bounds) {
    node->low[0][slot] = bounds.low.x;
    node->low[1][slot] = bounds.low.y;
    node->low[2][slot] = bounds.low.z;
    node->high[0][slot] = bounds.high.x;
    node->high[1][slot] = bounds.high.y;
    node->high[2][slot] = bounds.high.z;
}

void nd_tree_free(nd_tree *tree);

// The number of bytes that nd_tree_copy copies.
static inline uint64_t nd_tree_size(const nd_tree *tree) {
    return nd_bytes(&tree->nodes) + nd_bytes(&tree->leaf_slots);
}

// Makes room for `leaves` leaves in total, each numbered below `limit`. Returns false if memory
// runs out. No other function of the tree allocates.
bool nd_tree_reserve(nd_tree *tree, uint32_t leaves, uint32_t limit);

void nd_tree_insert(nd_tree *tree, uint32_t leaf, nd_bounds bounds);
void nd_tree_remove(nd_tree *tree, uint32_t leaf);
void nd_tree_move(nd_tree *tree, uint32_t leaf, nd_bounds bounds);

// Rebuilds the dirty nodes. Searches are correct without this, but get slower as edits add up.
void nd_tree_rebuild(nd_tree *tree);

// To build an empty tree in one go, stage every leaf, and then call nd_tree_build_staged.
void nd_tree_stage_leaf(nd_tree *tree, uint32_t leaf, nd_bounds bounds);
void nd_tree_build_staged(nd_tree *tree);

// nd_tree_cluster reorders `items` into clusters of up to four nearby items, and calls `visit` for
// each cluster.
typedef void nd_cluster_visitor(void *context, const nd_tree_item *items, uint32_t count);
void nd_tree_cluster(nd_tree_item *items, uint32_t count, nd_cluster_visitor *visit, void *context);

// `to` must already have room for the nodes and leaf slots of `from`.
void nd_tree_copy(nd_tree *to, const nd_tree *from);

#endif
