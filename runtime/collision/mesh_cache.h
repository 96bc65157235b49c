// A cache of the triangle packs near one place on a mesh, for a caller such as a character that
// searches there tick after tick.
//
// A search finds the same packs in the same order with or without a cache, so snapshots need not
// save caches.
#ifndef ND_MESH_CACHE_H
#define ND_MESH_CACHE_H

#include "shape_data.h"
#include "tree_search.h"

#define ND_MESH_CACHE_NODES 2 // Each node holds four packs.

// A zero-initialised cache is valid and empty.
typedef struct nd_mesh_cache {
    // A flat stand-in for the mesh's tree: every child is a leaf.
    nd_tree_node nodes[ND_MESH_CACHE_NODES];
    uint32_t node_count;
    uint64_t mesh_digest; // Identifies the mesh that the packs belong to.
    nd_bounds box;        // The cache holds every pack that overlaps this box.
    nd_bounds last_box;   // The box of the previous search.
} nd_mesh_cache;

// Begins a search of a mesh's packs, to be continued with nd_box_search_gather. The search uses and
// updates `cache`, unless that is NULL.
void nd_mesh_search_begin(nd_box_search *search, const nd_shape *mesh, nd_bounds box,
                          nd_mesh_cache *cache);

#endif
