// Iterates over the triangles of a mesh or heightfield that are in a box, four at a time,
// transformed into the space of the shape that is being tested against them.
#ifndef ND_TRIANGLE_BATCH_H
#define ND_TRIANGLE_BATCH_H

#include "mesh_cache.h"
#include "triangle_shape.h"

// A mesh's packs are looked up this many at a time, so that they can be prefetched together.
#define ND_PREFETCHED_PACKS 16

typedef struct nd_triangle_batch {
    // The current four triangles, set by nd_triangle_batch_next.
    nd_vec3x4 corners[3], normal; // Transformed into the target space.
    const nd_triangle_pack *pack; // The pack that the triangles came from.
    unsigned lanes;               // A bit for each triangle whose bounds overlap the box.

    // The iterator's own state.
    const nd_shape *shape;
    const nd_mat3 *rotation;
    // The target space's origin, as the sum of two floats to keep a double's precision.
    nd_vec3 origin, remainder;
    nd_bounds box;
    // Whether a mesh's packs come in one order whatever the box, and with or without a cache. It
    // starts true, and a caller with no cache may clear it for a quicker search.
    bool keeps_order;
    uint32_t found[ND_PREFETCHED_PACKS], found_count, next_found; // A mesh's prefetched packs.
    nd_triangle_pack heightfield_pack; // Storage for a heightfield's current pack.
    union {
        nd_box_search mesh_search;
        nd_heightfield_search heightfield_search;
    };
} nd_triangle_batch;

// Begins an iteration. `box`, and the `origin` of the target space, are in the shape's local space.
// `rotation` rotates the shape's space into the target space, and may be NULL for no rotation.
// `cache` may be NULL.
ND_INLINE void nd_triangle_batch_begin(nd_triangle_batch *batch, const nd_shape *shape,
                                       const nd_mat3 *rotation, nd_point origin, nd_bounds box,
                                       nd_mesh_cache *cache) {
    batch->shape = shape;
    batch->rotation = rotation;
    batch->origin = nd_to_vec3(origin);
    batch->remainder = nd_displacement(nd_offset((nd_point){0, 0, 0}, batch->origin), origin);
    batch->box = box;
    batch->keeps_order = true;
    batch->found_count = batch->next_found = 0;
    if (shape->kind == ND_SHAPE_MESH) {
        nd_mesh_search_begin(&batch->mesh_search, shape, box, cache);
    } else {
        nd_heightfield_search_begin(&batch->heightfield_search, shape, box);
    }
}

// For four triangles whose corners have the coordinates `a`, `b` and `c` on one axis, tells which
// overlap [low, high].
ND_INLINE nd_mask4 nd_triangles_overlap_range(nd_float4 a, nd_float4 b, nd_float4 c, float low,
                                              float high) {
    return (nd_float4_min(nd_float4_min(a, b), c) <= high) &
           (nd_float4_max(nd_float4_max(a, b), c) >= low);
}

// Returns the next untransformed pack, or NULL if there are no more.
ND_INLINE const nd_triangle_pack *nd_triangle_batch_next_pack(nd_triangle_batch *batch) {
    const nd_shape *shape = batch->shape;
    if (shape->kind != ND_SHAPE_MESH) {
        return nd_heightfield_search_next_pack(&batch->heightfield_search, shape,
                                               &batch->heightfield_pack)
                   ? &batch->heightfield_pack
                   : NULL;
    }
    if (batch->next_found == batch->found_count) {
        batch->next_found = 0;
        batch->found_count =
            batch->keeps_order
                ? nd_box_search_gather(&batch->mesh_search, batch->found, ND_PREFETCHED_PACKS)
                : nd_box_search_spread(&batch->mesh_search, batch->found, ND_PREFETCHED_PACKS);
        for (uint32_t i = 0; i < batch->found_count; i++) {
            nd_prefetch(&shape->mesh.packs.items[batch->found[i]], sizeof(nd_triangle_pack));
        }
    }
    return batch->found_count == 0 ? NULL
                                   : &shape->mesh.packs.items[batch->found[batch->next_found++]];
}

// Loads the next four triangles into the batch. Returns false if there are no more.
ND_INLINE bool nd_triangle_batch_next(nd_triangle_batch *batch) {
    const nd_triangle_pack *pack;
    const nd_vec3x4 *c;
    do {
        pack = batch->pack = nd_triangle_batch_next_pack(batch);
        if (!pack) {
            return false;
        }
        c = pack->corners;
        nd_vec3 low = batch->box.low, high = batch->box.high;
        batch->lanes =
            nd_mask4_bits((pack->indices >= 0) &
                          nd_triangles_overlap_range(c[0].x, c[1].x, c[2].x, low.x, high.x) &
                          nd_triangles_overlap_range(c[0].y, c[1].y, c[2].y, low.y, high.y) &
                          nd_triangles_overlap_range(c[0].z, c[1].z, c[2].z, low.z, high.z));
    } while (batch->lanes == 0);
    batch->normal = batch->rotation ? nd_vec3x4_apply(batch->rotation, pack->normal) : pack->normal;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_vec3x4 corner = nd_vec3x4_sub(nd_vec3x4_sub(c[k], nd_vec3x4_of(batch->origin)),
                                         nd_vec3x4_of(batch->remainder));
        batch->corners[k] = batch->rotation ? nd_vec3x4_apply(batch->rotation, corner) : corner;
    }
    return true;
}

// The outward normal of edge k of each triangle. The vector lies in the triangle's plane, and is as
// long as the edge.
ND_INLINE nd_vec3x4 nd_triangle_batch_outward(const nd_triangle_batch *batch, int k) {
    return nd_vec3x4_cross(nd_vec3x4_sub(batch->corners[(k + 1) % 3], batch->corners[k]),
                           batch->normal);
}

// Four triangles that wait to be visited, those with the lowest ranks first.
typedef struct nd_ranked_pack {
    nd_vec3x4 corners[3], normal;
    nd_float4 ranks; // FLT_MAX for a triangle that is not wanted, or has been taken.
    nd_mask4 indices;
} nd_ranked_pack;

// Copies the batch's current triangles. Only those in its `lanes` are wanted.
ND_INLINE nd_ranked_pack nd_rank_pack(const nd_triangle_batch *batch, nd_float4 ranks) {
    nd_mask4 wanted = ((nd_mask4){1, 2, 4, 8} & (int)batch->lanes) != 0;
    return (nd_ranked_pack){{batch->corners[0], batch->corners[1], batch->corners[2]},
                            batch->normal,
                            nd_float4_select(wanted, ranks, nd_float4_of(FLT_MAX)),
                            batch->pack->indices};
}

// Takes the triangle with the lowest rank from up to eight packs. Returns its pack, and sets its
// lane and rank. Returns NULL if none is left whose rank is within `limit`.
ND_INLINE const nd_ranked_pack *nd_take_lowest(nd_ranked_pack *packs, int count, float limit,
                                               int *lane, float *rank) {
    nd_float4 lowest = nd_float4_of(FLT_MAX);
    for (int i = 0; i < count; i++) {
        lowest = nd_float4_min(packs[i].ranks, lowest);
    }
    *rank = nd_min(nd_min(lowest[0], lowest[1]), nd_min(lowest[2], lowest[3]));
    unsigned found = 0;
    for (int i = 0; i < count; i++) {
        found |= nd_mask4_bits(packs[i].ranks == *rank) << 4 * i;
    }
    if (!(*rank <= limit) || *rank == FLT_MAX) {
        return NULL;
    }
    nd_ranked_pack *pack = &packs[__builtin_ctz(found) / 4];
    *lane = __builtin_ctz(found) % 4;
    pack->ranks[*lane] = FLT_MAX;
    return pack;
}

#endif
