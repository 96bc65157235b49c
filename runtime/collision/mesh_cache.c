// Fills a mesh cache from the mesh's tree, and searches it in place of that tree.
#include "mesh_cache.h"

// The cached box is padded by this fraction of the search box's shortest side, so that it stays
// valid while the searcher moves a little.
#define PADDING_FRACTION 0.4f

// Caches the packs that overlap `box`. Returns false, with the cache unchanged, if there are too
// many.
static bool fill(nd_mesh_cache *cache, const nd_shape *mesh, nd_bounds box) {
    nd_box_search search;
    nd_box_search_begin(&search, &mesh->mesh.tree, box);
    uint32_t packs[4 * ND_MESH_CACHE_NODES + 4],
        count = nd_box_search_gather(&search, packs, 4 * ND_MESH_CACHE_NODES + 4);
    if (count > 4 * ND_MESH_CACHE_NODES) {
        return false;
    }
    cache->mesh_digest = mesh->digest;
    cache->box = box;
    cache->node_count = (count + 3) / 4;
    for (uint32_t i = 0; i < 4 * cache->node_count; i++) {
        nd_tree_node *node = &cache->nodes[i / 4];
        node->child[i % 4] = i < count ? packs[i] | ND_TREE_LEAF : ND_NONE;
        nd_set_slot_bounds(node, i % 4,
                           i < count ? nd_pack_bounds(&mesh->mesh.packs.items[packs[i]])
                                     : ND_EMPTY_BOUNDS);
    }
    return true;
}

// Makes the cache cover `box`, or returns false. A caller often alternates between two kinds of
// search, so a refill covers the previous search's box as well.
static bool update(nd_mesh_cache *cache, const nd_shape *mesh, nd_bounds box) {
    nd_bounds both = nd_bounds_union(box, cache->last_box);
    cache->last_box = box;
    return (cache->mesh_digest == mesh->digest && nd_bounds_contain(cache->box, box)) ||
           fill(cache, mesh,
                nd_bounds_grow(both, PADDING_FRACTION * nd_min_component(nd_bounds_size(box))));
}

void nd_mesh_search_begin(nd_box_search *search, const nd_shape *mesh, nd_bounds box,
                          nd_mesh_cache *cache) {
    nd_box_search_begin(search, &mesh->mesh.tree, box);
    if (cache && update(cache, mesh, box)) {
        search->nodes = cache->nodes;
        search->count = cache->node_count;
        for (uint32_t i = 0; i < ND_MESH_CACHE_NODES; i++) {
            search->stack[i] = cache->node_count - 1 - i;
        }
    }
}
