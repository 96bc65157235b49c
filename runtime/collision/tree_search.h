// Walking a tree for the leaves that a box or a ray meets, four children at a time.
#ifndef ND_TREE_SEARCH_H
#define ND_TREE_SEARCH_H

#include "tree.h"

typedef struct nd_box_search {
    const nd_tree_node *nodes;
    nd_bounds box;
    uint32_t count;
    uint32_t stack[ND_TREE_STACK];
} nd_box_search;

ND_INLINE void nd_box_search_begin(nd_box_search *search, const nd_tree *tree, nd_bounds box) {
    search->nodes = tree->nodes.items;
    search->box = box;
    search->stack[0] = tree->root;
    search->count = tree->root != ND_NONE;
}

ND_INLINE unsigned nd_children_within(const nd_tree_node *node, nd_bounds box) {
    return nd_quad_bits((node->low[0] <= box.high.x) & (node->high[0] >= box.low.x) &
                        (node->low[1] <= box.high.y) & (node->high[1] >= box.low.y) &
                        (node->low[2] <= box.high.z) & (node->high[2] >= box.low.z));
}

// Appends the children whose bits are set, with no branch. It writes four, whatever their number.
ND_INLINE uint32_t nd_append_children(uint32_t *list, const nd_tree_node *node, unsigned bits) {
    // For each set of bits, their count, and then their slots.
    static const uint8_t choices[16][5] = {{0},       {1, 0},       {1, 1},       {2, 0, 1},
                                           {1, 2},    {2, 0, 2},    {2, 1, 2},    {3, 0, 1, 2},
                                           {1, 3},    {2, 0, 3},    {2, 1, 3},    {3, 0, 1, 3},
                                           {2, 2, 3}, {3, 0, 2, 3}, {3, 1, 2, 3}, {4, 0, 1, 2, 3}};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        list[i] = node->child[choices[bits][i + 1]];
    }
    return choices[bits][0];
}

// Gives the next leaf whose box overlaps the search's, or returns false. With `fetch` it asks for
// nodes as it stacks them, which pays where each search is in a new part of a large tree.
ND_INLINE bool nd_box_search_advance(nd_box_search *search, uint32_t *leaf, bool fetch) {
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
        count += nd_append_children(children, node, nd_children_within(node, search->box));
        for (int i = 0; fetch && i < 4; i++) {
            nd_prefetch(&search->nodes[children[i] & ND_TREE_LEAF ? top : children[i]],
                        sizeof *node);
        }
    }
    search->count = 0;
    return false;
}

ND_INLINE bool nd_box_search_next(nd_box_search *search, uint32_t *leaf) {
    return nd_box_search_advance(search, leaf, false);
}

// Gives the next few such leaves, and returns how many: 0 only once there are no more. `room` is at
// least 4. It is not to be mixed with nd_box_search_next.
ND_INLINE uint32_t nd_box_search_gather(nd_box_search *search, uint32_t *leaves, uint32_t room) {
    uint32_t count = search->count, found = 0;
    while (count > 0 && found + 4 <= room) {
        const nd_tree_node *node = &search->nodes[search->stack[--count]];
        unsigned within = nd_children_within(node, search->box),
                 ends = nd_quad_bits(*(const nd_quad_mask *)node->child < 0);
        count += nd_append_children(&search->stack[count], node, within & ~ends);
        found += nd_append_children(&leaves[found], node, within & ends);
    }
    search->count = count;
    for (uint32_t i = 0; i < found; i++) {
        leaves[i] &= ~ND_TREE_LEAF;
    }
    return found;
}

typedef struct nd_ray_search {
    const nd_tree_node *nodes;
    // By axis. A box is entered by one of its six rows of sides, and left by the opposite one.
    nd_quad entry_origin[3], exit_origin[3], inverse[3];
    size_t entry_row[3], exit_row[3]; // In bytes.
    uintptr_t leaves, leaf_size;      // See nd_ray_search_fetch.
    int count;
    struct {
        uint32_t child;
        float entry;
    } stack[ND_TREE_STACK];
} nd_ray_search;

// Goes on with the same ray in another tree.
ND_INLINE void nd_ray_search_enter(nd_ray_search *search, const nd_tree *tree) {
    search->nodes = tree->nodes.items;
    search->stack[0].child = tree->root;
    search->stack[0].entry = 0;
    search->count = tree->root != ND_NONE;
}

// Every box is grown by `reach`, and by as far as rounding may have moved the origin.
ND_INLINE void nd_ray_search_begin(nd_ray_search *search, const nd_tree *tree, nd_vec3 origin,
                                   nd_vec3 direction, float reach) {
    nd_quad slack = nd_quad_of(1e-5f + 4 * FLT_EPSILON * nd_largest(nd_abs(origin)) + reach),
            start = {origin.x, origin.y, origin.z, 0},
            step = {direction.x, direction.y, direction.z, 1},
            inverse = nd_quad_select(nd_quad_abs(step) > 1e-20f, 1 / step, nd_quad_of(1e20f)),
            lead = (nd_quad)((nd_quad_mask)slack | ((nd_quad_mask)inverse & INT32_MIN)),
            entry = start + lead, exit = start - lead;
    unsigned backward = nd_quad_bits(inverse < 0);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size_t flip = (backward >> axis & 1) * offsetof(nd_tree_node, high);
        search->inverse[axis] = nd_quad_of(inverse[axis]);
        search->entry_origin[axis] = nd_quad_of(entry[axis]);
        search->exit_origin[axis] = nd_quad_of(exit[axis]);
        search->entry_row[axis] = (size_t)axis * sizeof(nd_quad) + flip;
        search->exit_row[axis] =
            (size_t)axis * sizeof(nd_quad) + offsetof(nd_tree_node, high) - flip;
    }
    search->leaves = (uintptr_t)tree->nodes.items;
    search->leaf_size = 0;
    nd_ray_search_enter(search, tree);
}

// Says where the records of the leaves are, so that it can ask for their memory early.
ND_INLINE void nd_ray_search_fetch(nd_ray_search *search, const void *leaves, size_t leaf_size) {
    search->leaves = (uintptr_t)leaves;
    search->leaf_size = leaf_size;
}

// A ray waits on memory more than it computes, so all four children are asked for before any is
// chosen. An unused slot gives an address that is nobody's, which does no harm.
ND_INLINE void nd_prefetch_children(const nd_ray_search *search, const nd_tree_node *node) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        uintptr_t number = node->child[i] & ~ND_TREE_LEAF,
                  if_leaf = -(uintptr_t)(node->child[i] >> 31),
                  at = ((search->leaves + number * search->leaf_size) & if_leaf) |
                       (((uintptr_t)search->nodes + number * sizeof *node) & ~if_leaf);
        // NOLINTBEGIN(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)at);
        __builtin_prefetch((const void *)(at + ND_CACHE_LINE));
        __builtin_prefetch((const void *)(at + (if_leaf & (ND_CACHE_LINE + ND_CACHE_LINE))));
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

ND_INLINE nd_quad nd_row_at(const nd_tree_node *node, size_t offset) {
    return *(const nd_quad *)((const char *)node + offset);
}

// Returns the nearest child that the ray enters before `limit`, or ND_NONE, and stacks the others
// with the nearest on top.
ND_INLINE uint32_t nd_ray_search_descend(nd_ray_search *search, int *count,
                                         const nd_tree_node *node, float limit) {
    nd_prefetch_children(search, node);
    nd_quad entry = {0, 0, 0, 0}, exit = nd_quad_of(limit);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        nd_quad inverse = search->inverse[axis];
        entry = nd_quad_max(
            (nd_row_at(node, search->entry_row[axis]) - search->entry_origin[axis]) * inverse,
            entry);
        exit = nd_quad_min(
            (nd_row_at(node, search->exit_row[axis]) - search->exit_origin[axis]) * inverse, exit);
    }
    unsigned meets = nd_quad_bits(entry <= exit * (1 + 8 * FLT_EPSILON));
    if ((meets & (meets - 1)) == 0) {
        return meets == 0 ? ND_NONE : node->child[__builtin_ctz(meets)];
    }
    unsigned rest = meets & (meets - 1);
    if ((rest & (rest - 1)) == 0) {
        int first = __builtin_ctz(meets), second = __builtin_ctz(rest);
        int near = entry[second] < entry[first] ? second : first, far = first + second - near;
        search->stack[*count].child = node->child[far];
        search->stack[(*count)++].entry = entry[far];
        return node->child[near];
    }
    for (int bottom = *count; meets != 0; meets &= meets - 1) {
        int slot = __builtin_ctz(meets), at = (*count)++;
        for (; at > bottom && search->stack[at - 1].entry < entry[slot]; at--) {
            search->stack[at] = search->stack[at - 1];
        }
        search->stack[at].child = node->child[slot];
        search->stack[at].entry = entry[slot];
    }
    return search->stack[--*count].child;
}

// Gives the next leaf whose box the ray enters before `limit`, roughly nearest first.
ND_INLINE bool nd_ray_search_next(nd_ray_search *search, float limit, uint32_t *leaf) {
    int count = search->count;
    uint32_t top = ND_NONE;
    while (top == ND_NONE && count > 0) {
        count--;
        top = search->stack[count].entry > limit * (1 + 8 * FLT_EPSILON)
                  ? ND_NONE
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
