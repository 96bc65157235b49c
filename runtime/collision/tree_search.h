// Traverses a tree to find the leaves that a box overlaps or a ray crosses, testing four children
// at a time.
#ifndef ND_TREE_SEARCH_H
#define ND_TREE_SEARCH_H

#include "tree.h"

// nd_box_search_spread goes breadth first until it has listed this many nodes.
#define ND_SEARCH_BREADTH 48

// An iterator over the leaves that overlap a box.
typedef struct nd_box_search {
    const nd_tree_node *nodes;
    nd_bounds box;
    uint32_t count; // Number of entries on the stack.
    uint32_t first; // nd_box_search_spread has taken the entries before this one.
    uint32_t stack[ND_TREE_STACK + ND_SEARCH_BREADTH];
} nd_box_search;

ND_INLINE void nd_box_search_begin(nd_box_search *search, const nd_tree *tree, nd_bounds box) {
    search->nodes = tree->nodes.items;
    search->box = box;
    search->stack[0] = tree->root;
    search->count = tree->root != ND_NONE;
    search->first = 0;
}

// Returns a bit for each child whose box overlaps `box`.
ND_INLINE unsigned nd_overlapping_children(const nd_tree_node *node, nd_bounds box) {
    return nd_mask4_bits((node->low[0] <= box.high.x) & (node->high[0] >= box.low.x) &
                         (node->low[1] <= box.high.y) & (node->high[1] >= box.low.y) &
                         (node->low[2] <= box.high.z) & (node->high[2] >= box.low.z));
}

// Appends the children whose bits are set to `list`, without branching, and returns how many there
// are. It always writes four entries, so `list` needs room for four.
ND_INLINE uint32_t nd_append_children(uint32_t *list, const nd_tree_node *node, unsigned bits) {
    // For each combination of bits: how many are set, and then their slots. The last slot is
    // repeated, so that a caller may prefetch all four entries.
    static const uint8_t slots_by_bits[16][5] = {
        {0, 0, 0, 0, 0}, {1, 0, 0, 0, 0}, {1, 1, 1, 1, 1}, {2, 0, 1, 1, 1},
        {1, 2, 2, 2, 2}, {2, 0, 2, 2, 2}, {2, 1, 2, 2, 2}, {3, 0, 1, 2, 2},
        {1, 3, 3, 3, 3}, {2, 0, 3, 3, 3}, {2, 1, 3, 3, 3}, {3, 0, 1, 3, 3},
        {2, 2, 3, 3, 3}, {3, 0, 2, 3, 3}, {3, 1, 2, 3, 3}, {4, 0, 1, 2, 3}};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        list[i] = node->child[slots_by_bits[bits][i + 1]];
    }
    return slots_by_bits[bits][0];
}

// Gives the next leaf whose box overlaps the search's box, or returns false if there are no more.
// With `prefetch`, nodes are prefetched as they are pushed, which pays off when each search is in a
// different part of a large tree.
ND_INLINE bool nd_box_search_advance(nd_box_search *search, uint32_t *leaf, bool prefetch) {
    uint32_t count = search->count;
    while (count > 0) {
        uint32_t top = search->stack[--count];
        if (top & ND_TREE_LEAF) {
            search->count = count;
            *leaf = top & ~ND_TREE_LEAF;
            return true;
        }
        const nd_tree_node *node = &search->nodes[top];
        uint32_t *children = &search->stack[count];
        count += nd_append_children(children, node, nd_overlapping_children(node, search->box));
        for (int i = 0; prefetch && i < 4; i++) {
            nd_prefetch(&search->nodes[children[i] & ND_TREE_LEAF ? top : children[i]],
                        sizeof *node);
        }
    }
    search->count = 0;
    return false;
}

// The same as nd_box_search_advance, without prefetching.
ND_INLINE bool nd_box_search_next(nd_box_search *search, uint32_t *leaf) {
    return nd_box_search_advance(search, leaf, false);
}

// Writes the next few overlapping leaves to `leaves`, and returns how many, which is 0 only when
// there are no more. `capacity` must be at least 4. Do not mix this with nd_box_search_next in one
// search.
ND_INLINE uint32_t nd_box_search_gather(nd_box_search *search, uint32_t *leaves,
                                        uint32_t capacity) {
    uint32_t count = search->count, found = 0;
    while (count > 0 && found + 4 <= capacity) {
        const nd_tree_node *node = &search->nodes[search->stack[--count]];
        unsigned overlapping = nd_overlapping_children(node, search->box),
                 is_leaf = nd_mask4_bits(*(const nd_mask4 *)node->child < 0);
        count += nd_append_children(&search->stack[count], node, overlapping & ~is_leaf);
        found += nd_append_children(&leaves[found], node, overlapping & is_leaf);
    }
    search->count = count;
    for (uint32_t i = 0; i < found; i++) {
        leaves[i] &= ~ND_TREE_LEAF;
    }
    return found;
}

// The same as nd_box_search_gather, but breadth first, so that the nodes of one level are fetched
// from memory together. The order of the leaves depends on the box.
ND_INLINE uint32_t nd_box_search_spread(nd_box_search *search, uint32_t *leaves,
                                        uint32_t capacity) {
    uint32_t first = search->first, count = search->count, found = 0;
    while (first < count && found + 4 <= capacity) {
        const nd_tree_node *node =
            &search->nodes[search->stack[count < ND_SEARCH_BREADTH ? first++ : --count]];
        unsigned overlapping = nd_overlapping_children(node, search->box),
                 is_leaf = nd_mask4_bits(*(const nd_mask4 *)node->child < 0);
        if (is_leaf != 15) {
            uint32_t *added = &search->stack[count];
            count += nd_append_children(added, node, overlapping & ~is_leaf);
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                nd_prefetch(&search->nodes[added[i] & ND_TREE_LEAF ? 0 : added[i]], sizeof *node);
            }
        }
        if (is_leaf != 0) {
            found += nd_append_children(&leaves[found], node, overlapping & is_leaf);
        }
    }
    search->first = first;
    search->count = count;
    for (uint32_t i = 0; i < found; i++) {
        leaves[i] &= ~ND_TREE_LEAF;
    }
    return found;
}

// The distance at which a ray leaves a box is multiplied by this, to allow for rounding.
#define ND_RAY_STRETCH (1 + 8 * FLT_EPSILON)

// An iterator over the leaves whose boxes a ray crosses, by the slab method.
typedef struct nd_ray_search {
    const nd_tree_node *nodes;
    // For each axis, the ray's origin, shifted to inflate the boxes, and 1 / direction.
    nd_float4 entry_origin[3], exit_origin[3], inverse[3];
    nd_float4 exit_inverse[3]; // `inverse` times ND_RAY_STRETCH.
    // For each axis, the byte offset within a node of the row (`low` or `high`) by which the ray
    // enters a box, and of the row by which it leaves.
    size_t entry_row[3], exit_row[3];
    uintptr_t leaves, leaf_size; // Set by nd_ray_search_prefetch_leaves.
    int count;                   // Number of entries on the stack.
    struct {
        uint32_t child;
        float entry; // The distance at which the ray enters the child's box.
    } stack[ND_TREE_STACK];
} nd_ray_search;

// Restarts the search in another tree, with the same ray.
ND_INLINE void nd_ray_search_restart(nd_ray_search *search, const nd_tree *tree) {
    search->nodes = tree->nodes.items;
    search->stack[0].child = tree->root;
    search->stack[0].entry = 0;
    search->count = tree->root != ND_NONE;
}

// Begins a search. Every box is inflated by `radius`, and by as far as rounding may have moved the
// origin.
ND_INLINE void nd_ray_search_begin(nd_ray_search *search, const nd_tree *tree, nd_vec3 origin,
                                   nd_vec3 direction, float radius) {
    nd_float4 padding =
                  nd_float4_of(1e-5f + 4 * FLT_EPSILON * nd_max_component(nd_abs(origin)) + radius),
              start = {origin.x, origin.y, origin.z, 0},
              step = {direction.x, direction.y, direction.z, 1},
              inverse =
                  nd_float4_select(nd_float4_abs(step) > 1e-20f, 1 / step, nd_float4_of(1e20f)),
              signed_padding = (nd_float4)((nd_mask4)padding | ((nd_mask4)inverse & INT32_MIN)),
              entry = start + signed_padding, exit = start - signed_padding;
    unsigned backward = nd_mask4_bits(inverse < 0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size_t flip = (backward >> axis & 1) * offsetof(nd_tree_node, high);
        search->inverse[axis] = nd_float4_of(inverse[axis]);
        search->exit_inverse[axis] = search->inverse[axis] * ND_RAY_STRETCH;
        search->entry_origin[axis] = nd_float4_of(entry[axis]);
        search->exit_origin[axis] = nd_float4_of(exit[axis]);
        search->entry_row[axis] = (size_t)axis * sizeof(nd_float4) + flip;
        search->exit_row[axis] =
            (size_t)axis * sizeof(nd_float4) + offsetof(nd_tree_node, high) - flip;
    }
    search->leaves = (uintptr_t)tree->nodes.items;
    search->leaf_size = 0;
    nd_ray_search_restart(search, tree);
}

// Tells the search about the caller's array of per-leaf data, so that it can prefetch the entries
// of the leaves that it approaches.
ND_INLINE void nd_ray_search_prefetch_leaves(nd_ray_search *search, const void *leaves,
                                             size_t leaf_size) {
    search->leaves = (uintptr_t)leaves;
    search->leaf_size = leaf_size;
}

// A ray cast waits on memory, so all four children are prefetched before one is chosen. Nearly
// every node has only leaves or only nodes, and a wrong address is harmless to prefetch.
ND_INLINE void nd_prefetch_children(const nd_ray_search *search, const nd_tree_node *node) {
    // NOLINTBEGIN(performance-no-int-to-ptr)
    if (node->child[0] & ND_TREE_LEAF) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            uintptr_t offset = (node->child[i] & ~ND_TREE_LEAF) * search->leaf_size;
            nd_prefetch((const void *)(search->leaves + offset), (size_t)3 * ND_CACHE_LINE);
        }
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uint32_t offset = node->child[i] * (uint32_t)sizeof *node; // The overflow drops the flag.
        nd_prefetch((const void *)((uintptr_t)search->nodes + offset), sizeof *node);
    }
    // NOLINTEND(performance-no-int-to-ptr)
}

// Returns the row of a node's `low` or `high` that is `offset` bytes into the node.
ND_INLINE nd_float4 nd_node_row(const nd_tree_node *node, size_t offset) {
    return *(const nd_float4 *)((const char *)node + offset);
}

// Returns the nearest child that the ray enters before `limit`, or ND_NONE. The other children that
// it enters are pushed on the stack, with the nearest on top.
ND_INLINE uint32_t nd_ray_search_descend(nd_ray_search *search, int *count,
                                         const nd_tree_node *node, float limit) {
    nd_float4 entries[3], exits[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        entries[axis] = (nd_node_row(node, search->entry_row[axis]) - search->entry_origin[axis]) *
                        search->inverse[axis];
        exits[axis] = (nd_node_row(node, search->exit_row[axis]) - search->exit_origin[axis]) *
                      search->exit_inverse[axis];
    }
    nd_float4 entry = nd_float4_max(nd_float4_max(entries[0], entries[1]),
                                    nd_float4_max(entries[2], nd_float4_of(0))),
              exit = nd_float4_min(nd_float4_min(exits[0], exits[1]),
                                   nd_float4_min(exits[2], nd_float4_of(limit * ND_RAY_STRETCH)));
    unsigned hits = nd_mask4_bits(entry <= exit);
    nd_prefetch_children(search, node);
    // One hit and two hits are the common cases, and need no sort.
    if ((hits & (hits - 1)) == 0) {
        return hits == 0 ? ND_NONE : node->child[__builtin_ctz(hits)];
    }
    unsigned other_hits = hits & (hits - 1);
    if ((other_hits & (other_hits - 1)) == 0) {
        int first = __builtin_ctz(hits), second = __builtin_ctz(other_hits);
        int near = entry[second] < entry[first] ? second : first, far = first + second - near;
        search->stack[*count].child = node->child[far];
        search->stack[(*count)++].entry = entry[far];
        return node->child[near];
    }
    // Three or four hits are pushed by insertion sort.
    for (int bottom = *count; hits != 0; hits &= hits - 1) {
        int slot = __builtin_ctz(hits), position = (*count)++;
        for (; position > bottom && search->stack[position - 1].entry < entry[slot]; position--) {
            search->stack[position] = search->stack[position - 1];
        }
        search->stack[position].child = node->child[slot];
        search->stack[position].entry = entry[slot];
    }
    return search->stack[--*count].child;
}

// Gives the next leaf whose box the ray enters before `limit`, roughly nearest first. Returns false
// if there are no more.
ND_INLINE bool nd_ray_search_next(nd_ray_search *search, float limit, uint32_t *leaf) {
    int count = search->count;
    uint32_t top = ND_NONE;
    while (top == ND_NONE && count > 0) {
        count--;
        top = search->stack[count].entry > limit * ND_RAY_STRETCH ? ND_NONE
                                                                  : search->stack[count].child;
        while (!(top & ND_TREE_LEAF)) {
            top = nd_ray_search_descend(search, &count, &search->nodes[top], limit);
        }
    }
    search->count = count;
    *leaf = top & ~ND_TREE_LEAF;
    return top != ND_NONE;
}

#endif
