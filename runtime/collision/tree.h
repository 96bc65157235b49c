// A four-way bounding-volume tree over numbered leaves, such as the bodies in a world.
//
// Inserting and moving only grow boxes and mark the path to the root. nd_tree_rebuild then builds
// the marked nodes afresh and keeps every other subtree whole, so its cost follows what changed.
#ifndef ND_TREE_H
#define ND_TREE_H

#include "array.h"
#include "quads.h"

#define ND_TREE_LEAF 0x80000000u // Set in a child that is a leaf's number, not a node's.
#define ND_TREE_MAX_HEIGHT 48    // Past this the tree is rebuilt, which bounds a search's stack.
#define ND_TREE_STACK (3 * ND_TREE_MAX_HEIGHT + 16)

// A place is a node's index times 4, plus a child's slot in it.
typedef struct nd_tree_node {
    _Alignas(
        ND_CACHE_LINE) nd_quad low[3]; // By axis, then by child. Unused slots hold empty boxes.
    nd_quad high[3];
    uint32_t child[4]; // ND_NONE where unused.
    uint32_t parent;   // A place, or ND_NONE for the root. In a free node, the next free one.
    uint32_t height;   // At least the number of nodes down to any leaf, unless marked.
    bool marked;
} nd_tree_node;

typedef struct nd_tree_item {
    nd_bounds bounds;
    uint32_t child;
} nd_tree_item;

typedef struct nd_tree {
    ND_ARRAY(nd_tree_node) nodes;
    nd_indices places;            // Of each leaf, by its number.
    ND_ARRAY(nd_tree_item) items; // Scratch for rebuilding.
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

static inline uint64_t nd_tree_size(const nd_tree *tree) {
    return nd_bytes(&tree->nodes) + nd_bytes(&tree->places);
}

// Makes room for `leaves` leaves in all, numbered below `limit`. Nothing else allocates.
bool nd_tree_reserve(nd_tree *tree, uint32_t leaves, uint32_t limit);

void nd_tree_insert(nd_tree *tree, uint32_t leaf, nd_bounds bounds);
void nd_tree_remove(nd_tree *tree, uint32_t leaf);
void nd_tree_move(nd_tree *tree, uint32_t leaf, nd_bounds bounds);
void nd_tree_rebuild(nd_tree *tree);

// Builds an empty tree in one go: stage every leaf, then finish.
void nd_tree_stage(nd_tree *tree, uint32_t leaf, nd_bounds bounds);
void nd_tree_finish(nd_tree *tree);

// Reorders items into runs of up to four that are near each other, and tells of each run in turn.
typedef void nd_cluster_visitor(void *context, const nd_tree_item *items, uint32_t count);
void nd_tree_cluster(nd_tree_item *items, uint32_t count, nd_cluster_visitor *visit, void *context);

// `to` must have been reserved for `from`'s nodes and places.
void nd_tree_copy(nd_tree *to, const nd_tree *from);

#endif
