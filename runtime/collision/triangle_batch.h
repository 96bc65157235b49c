// A surface's triangles within a box, four at a time, in the frame of whatever is near them.
#ifndef ND_TRIANGLE_BATCH_H
#define ND_TRIANGLE_BATCH_H

#include "mesh_memo.h"
#include "surface.h"

// A mesh's packs are found this many at a time, so that their memory can be fetched together.
#define ND_PACKS_AHEAD 16

typedef struct nd_triangle_batch {
    nd_quad3 corners[3], normal;
    const nd_triangle_pack *pack; // That they are from.
    unsigned lanes;               // A bit for each that is within the box.

    const nd_shape *surface;
    const nd_mat3 *axes;
    nd_vec3 origin, remainder; // The frame's origin as the sum of two floats, so that none is lost.
    nd_bounds box;
    uint32_t found[ND_PACKS_AHEAD], found_count, taken;
    nd_triangle_pack made; // From a heightfield.
    union {
        nd_box_search in_mesh;
        nd_grid_search in_grid;
    };
} nd_triangle_batch;

// `origin` and `box` are in the surface's frame, and `axes` turn that into the new one. They are
// NULL if there is no turn.
ND_INLINE void nd_triangle_batch_begin(nd_triangle_batch *batch, const nd_shape *surface,
                                       const nd_mat3 *axes, nd_point origin, nd_bounds box,
                                       nd_mesh_memo *memo) {
    batch->surface = surface;
    batch->axes = axes;
    batch->origin = nd_round_point(origin);
    batch->remainder = nd_between(nd_offset((nd_point){0, 0, 0}, batch->origin), origin);
    batch->box = box;
    batch->found_count = batch->taken = 0;
    if (surface->kind == ND_SHAPE_MESH) {
        nd_mesh_search_begin(&batch->in_mesh, surface, box, memo);
    } else {
        nd_grid_search_begin(&batch->in_grid, surface, box);
    }
}

ND_INLINE nd_quad_mask nd_quads_span(nd_quad a, nd_quad b, nd_quad c, float low, float high) {
    return (nd_quad_min(nd_quad_min(a, b), c) <= high) & (nd_quad_max(nd_quad_max(a, b), c) >= low);
}

ND_INLINE const nd_triangle_pack *nd_triangle_batch_next_pack(nd_triangle_batch *batch) {
    const nd_shape *surface = batch->surface;
    if (surface->kind != ND_SHAPE_MESH) {
        return nd_grid_search_next_pack(&batch->in_grid, surface, &batch->made) ? &batch->made
                                                                                : NULL;
    }
    if (batch->taken == batch->found_count) {
        batch->taken = 0;
        batch->found_count = nd_box_search_gather(&batch->in_mesh, batch->found, ND_PACKS_AHEAD);
        for (uint32_t i = 0; i < batch->found_count; i++) {
            nd_prefetch(&surface->mesh.packs.items[batch->found[i]], sizeof(nd_triangle_pack));
        }
    }
    return batch->found_count == 0 ? NULL
                                   : &surface->mesh.packs.items[batch->found[batch->taken++]];
}

ND_INLINE bool nd_triangle_batch_next(nd_triangle_batch *batch) {
    const nd_triangle_pack *pack = batch->pack = nd_triangle_batch_next_pack(batch);
    if (!pack) {
        return false;
    }
    const nd_quad3 *c = pack->corners;
    nd_vec3 low = batch->box.low, high = batch->box.high;
    batch->lanes =
        nd_quad_bits((pack->numbers >= 0) & nd_quads_span(c[0].x, c[1].x, c[2].x, low.x, high.x) &
                     nd_quads_span(c[0].y, c[1].y, c[2].y, low.y, high.y) &
                     nd_quads_span(c[0].z, c[1].z, c[2].z, low.z, high.z));
    batch->normal = batch->axes ? nd_quad3_apply(batch->axes, pack->normal) : pack->normal;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_quad3 corner = nd_quad3_sub(nd_quad3_sub(c[k], nd_quad3_of(batch->origin)),
                                       nd_quad3_of(batch->remainder));
        batch->corners[k] = batch->axes ? nd_quad3_apply(batch->axes, corner) : corner;
    }
    return true;
}

// It points out of edge k, within the triangle's plane, and is as long as that edge.
ND_INLINE nd_quad3 nd_triangle_batch_outward(const nd_triangle_batch *batch, int k) {
    return nd_quad3_cross(nd_quad3_sub(batch->corners[(k + 1) % 3], batch->corners[k]),
                          batch->normal);
}

#endif
