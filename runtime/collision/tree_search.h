// Walking a tree for the leaves that a box or a ray meets, four children at a time.
#ifndef ND_TREE_SEARCH_H
#define ND_TREE_SEARCH_H

#include "tree.h"

typedef struct nd_box_search {
    const nd_tree_node *nodes;
    nd_bounds box;
    int count;
    uint32_t stack[ND_TREE_STACK];
} nd_box_search;

ND_INLINE void nd_box_search_begin(nd_box_search *search, const nd_tree *tree, nd_bounds box) {
    search->nodes = tree->nodes.items;
    search->box = box;
    search->stack[0] = tree->root;
    search->count = tree->root != ND_NONE;
}

// Gives the next leaf whose box overlaps the search's, or returns false.
ND_INLINE bool nd_box_search_next(nd_box_search *search, uint32_t *leaf) {
    nd_bounds box = search->box;
    int count = search->count;
    while (count > 0) {
        uint32_t top = search->stack[--count];
        if (top & ND_TREE_LEAF) {
            search->count = count;
            *leaf = top & ~ND_TREE_LEAF;
            return true;
        }
        const nd_tree_node *node = &search->nodes[top];
        nd_quad_mask meets = (node->low[0] <= box.high.x) & (node->high[0] >= box.low.x) &
                             (node->low[1] <= box.high.y) & (node->high[1] >= box.low.y) &
                             (node->low[2] <= box.high.z) & (node->high[2] >= box.low.z);
#pragma GCC unroll 4
        for (int slot = 0; slot < 4; slot++) {
            search->stack[count] = node->child[slot];
            count -= meets[slot];
        }
    }
    search->count = 0;
    return false;
}

typedef struct nd_ray_search {
    const nd_tree_node *nodes;
    float origin[3], inverse[3];
    float slack; // How far rounding may have moved the origin. Boxes are grown by it.
    int count;
    struct {
        uint32_t child;
        float entry;
    } stack[ND_TREE_STACK];
} nd_ray_search;

ND_INLINE void nd_ray_search_begin(nd_ray_search *search, const nd_tree *tree, nd_vec3 origin,
                                   nd_vec3 direction) {
    for (int axis = 0; axis < 3; axis++) {
        float step = nd_component(direction, axis);
        search->origin[axis] = nd_component(origin, axis);
        search->inverse[axis] = fabsf(step) > 1e-20f ? 1 / step : 1e20f;
    }
    search->slack = 1e-5f + 4 * FLT_EPSILON * nd_largest(nd_abs(origin));
    search->nodes = tree->nodes.items;
    search->stack[0].child = tree->root;
    search->stack[0].entry = 0;
    search->count = tree->root != ND_NONE;
}

ND_INLINE nd_quad nd_quad_select(nd_quad_mask where, nd_quad then, nd_quad otherwise) {
    return (nd_quad)((where & (nd_quad_mask)then) | (~where & (nd_quad_mask)otherwise));
}

// Stacks the children that the ray enters before `limit`, with the nearest on top.
ND_INLINE void nd_ray_search_descend(nd_ray_search *search, const nd_tree_node *node, float limit) {
    nd_quad entry = {0, 0, 0, 0}, exit = {limit, limit, limit, limit};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        float inverse = search->inverse[axis];
        nd_quad low = (node->low[axis] - (search->origin[axis] + search->slack)) * inverse;
        nd_quad high = (node->high[axis] - (search->origin[axis] - search->slack)) * inverse;
        nd_quad in = inverse > 0 ? low : high, out = inverse > 0 ? high : low;
        entry = nd_quad_select(in > entry, in, entry);
        exit = nd_quad_select(out < exit, out, exit);
    }
    nd_quad_mask meets = entry <= exit * (1 + 8 * FLT_EPSILON);
    int bottom = search->count;
    for (int slot = 0; slot < 4; slot++) {
        if (meets[slot] && node->child[slot] != ND_NONE) {
            int at = search->count++;
            for (; at > bottom && search->stack[at - 1].entry < entry[slot]; at--) {
                search->stack[at] = search->stack[at - 1];
            }
            search->stack[at].child = node->child[slot];
            search->stack[at].entry = entry[slot];
        }
    }
}

// Gives the next leaf whose box the ray enters before `limit`, roughly nearest first.
ND_INLINE bool nd_ray_search_next(nd_ray_search *search, float limit, uint32_t *leaf) {
    while (search->count > 0) {
        uint32_t top = search->stack[--search->count].child;
        if (search->stack[search->count].entry > limit * (1 + 8 * FLT_EPSILON)) {
            continue;
        }
        if (top & ND_TREE_LEAF) {
            *leaf = top & ~ND_TREE_LEAF;
            return true;
        }
        nd_ray_search_descend(search, &search->nodes[top], limit);
    }
    return false;
}

#endif
