// A surface's triangles within a box, four at a time, in the frame of whatever is near them.
#ifndef ND_TRIANGLE_BATCH_H
#define ND_TRIANGLE_BATCH_H

#include "surface.h"

typedef struct nd_triangle_batch {
    nd_quad3 corners[3], normal;
    nd_triangle triangles[4];
    unsigned lanes; // A bit for each that is in use.

    const nd_shape *surface;
    const nd_mat3 *axes;
    nd_vec3 origin, remainder; // The frame's origin as the sum of two floats, so that none is lost.
    nd_surface_search search;
} nd_triangle_batch;

// `origin` and `box` are in the surface's frame, and `axes` turn that into the new one.
ND_INLINE void nd_triangle_batch_begin(nd_triangle_batch *batch, const nd_shape *surface,
                                       const nd_mat3 *axes, nd_point origin, nd_bounds box) {
    batch->surface = surface;
    batch->axes = axes;
    batch->origin = nd_round_point(origin);
    batch->remainder = nd_between(nd_offset((nd_point){0, 0, 0}, batch->origin), origin);
    nd_surface_search_begin(&batch->search, surface, box);
}

ND_INLINE bool nd_triangle_batch_next(nd_triangle_batch *batch) {
    const nd_shape *surface = batch->surface;
    uint32_t indices[4], count = 0;
    while (count < 4 && nd_surface_search_next(&batch->search, &indices[count])) {
        count++;
    }
    if (count == 0) {
        return false;
    }
    nd_triangle *t = batch->triangles;
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < 4; lane++) {
        t[lane] = nd_surface_triangle(surface, indices[lane < count ? lane : 0]);
    }
    batch->lanes = (1u << count) - 1;
    batch->normal = nd_quad3_apply(
        batch->axes, nd_quad3_gather(t[0].normal, t[1].normal, t[2].normal, t[3].normal));
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_quad3 corner = nd_quad3_gather(nd_surface_vertex(surface, t[0].corners[k]),
                                          nd_surface_vertex(surface, t[1].corners[k]),
                                          nd_surface_vertex(surface, t[2].corners[k]),
                                          nd_surface_vertex(surface, t[3].corners[k]));
        batch->corners[k] = nd_quad3_apply(
            batch->axes, nd_quad3_sub(nd_quad3_sub(corner, nd_quad3_of(batch->origin)),
                                      nd_quad3_of(batch->remainder)));
    }
    return true;
}

// It points out of edge k, within the triangle's plane, and is as long as that edge.
ND_INLINE nd_quad3 nd_triangle_batch_outward(const nd_triangle_batch *batch, int k) {
    return nd_quad3_cross(nd_quad3_sub(batch->corners[(k + 1) % 3], batch->corners[k]),
                          batch->normal);
}

#endif
