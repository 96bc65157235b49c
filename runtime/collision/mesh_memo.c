// Filling a memo from a mesh's tree.
#include "mesh_memo.h"

// A memo reaches beyond the searches that it was made for by this share of their least size.
#define SPARE_SHARE 0.4f

// Returns false if there are too many.
static bool fill(nd_mesh_memo *memo, const nd_shape *mesh, nd_bounds box) {
    nd_box_search search;
    nd_box_search_begin(&search, &mesh->mesh.tree, box);
    uint32_t packs[4 * ND_MEMO_NODES + 4],
        count = nd_box_search_gather(&search, packs, 4 * ND_MEMO_NODES + 4);
    if (count > 4 * ND_MEMO_NODES) {
        return false;
    }
    memo->digest = mesh->digest;
    memo->box = box;
    memo->node_count = (count + 3) / 4;
    for (uint32_t i = 0; i < 4 * memo->node_count; i++) {
        nd_tree_node *node = &memo->nodes[i / 4];
        node->child[i % 4] = i < count ? packs[i] | ND_TREE_LEAF : ND_NONE;
        nd_set_slot_bounds(node, i % 4,
                           i < count ? nd_pack_bounds(&mesh->mesh.packs.items[packs[i]])
                                     : ND_EMPTY_BOUNDS);
    }
    return true;
}

// Searches of two kinds often take turns, so it covers the last as well.
static bool cover(nd_mesh_memo *memo, const nd_shape *mesh, nd_bounds box) {
    nd_bounds both = nd_bounds_union(box, memo->last_box);
    memo->last_box = box;
    return (memo->digest == mesh->digest && nd_bounds_contain(memo->box, box)) ||
           fill(memo, mesh, nd_bounds_grow(both, SPARE_SHARE * nd_smallest(nd_bounds_size(box))));
}

void nd_mesh_search_begin(nd_box_search *search, const nd_shape *mesh, nd_bounds box,
                          nd_mesh_memo *memo) {
    nd_box_search_begin(search, &mesh->mesh.tree, box);
    if (memo && cover(memo, mesh, box)) {
        search->nodes = memo->nodes;
        search->count = memo->node_count;
        for (uint32_t i = 0; i < ND_MEMO_NODES; i++) {
            search->stack[i] = memo->node_count - 1 - i;
        }
    }
}
