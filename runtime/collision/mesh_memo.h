// A note of a mesh's packs round one place, for whatever searches there again and again.
//
// A search finds the same packs in the same order with a memo as without, so none need be saved.
#ifndef ND_MESH_MEMO_H
#define ND_MESH_MEMO_H

#include "shape_data.h"
#include "tree_search.h"

#define ND_MEMO_NODES 2

// Zeroed, it holds nothing.
typedef struct nd_mesh_memo {
    nd_tree_node nodes[ND_MEMO_NODES]; // Their children are all leaves.
    uint32_t node_count;
    uint64_t digest;    // Of the mesh.
    nd_bounds box;      // It has every pack that overlaps this.
    nd_bounds last_box; // Of the last search.
} nd_mesh_memo;

// Begins a search for nd_box_search_gather. `memo` may be NULL.
void nd_mesh_search_begin(nd_box_search *search, const nd_shape *mesh, nd_bounds box,
                          nd_mesh_memo *memo);

#endif
