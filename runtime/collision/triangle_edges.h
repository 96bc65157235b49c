// A triangle's three edges side by side, against a point or a segment.
#ifndef ND_TRIANGLE_EDGES_H
#define ND_TRIANGLE_EDGES_H

#include "quads.h"

// The last lane repeats the first.
typedef struct nd_edges {
    nd_quad3 start, along;
} nd_edges;

ND_INLINE nd_edges nd_edges_of(const nd_vec3 c[3]) {
    nd_quad3 start = nd_quad3_gather(c[0], c[1], c[2], c[0]);
    return (nd_edges){start, nd_quad3_sub(nd_quad3_gather(c[1], c[2], c[0], c[1]), start)};
}

// Whether `point`, seen along the normal, lies within them.
ND_INLINE bool nd_edges_surround(const nd_edges *e, nd_vec3 normal, nd_vec3 point) {
    return nd_quad_bits(nd_quad3_dot(nd_quad3_cross(e->along, nd_quad3_of(normal)),
                                     nd_quad3_sub(nd_quad3_of(point), e->start)) > 0) == 0;
}

ND_INLINE nd_quad nd_within_segment(nd_quad share) {
    return nd_quad_min(nd_quad_max(share, nd_quad_of(0)), nd_quad_of(1));
}

// As nd_nearest_on_segments, for the nearest of the edges. Returns which that is.
ND_INLINE int nd_nearest_on_edges(const nd_edges *e, nd_vec3 first, nd_vec3 last, nd_vec3 *on_edge,
                                  nd_vec3 *on_segment) {
    nd_quad3 core = nd_quad3_of(first), apart = nd_quad3_sub(core, e->start);
    nd_quad aa = nd_quad3_dot(e->along, e->along), reach = nd_quad3_dot(e->along, apart);
    if (!nd_is_zero(nd_sub(last, first))) {
        nd_quad3 b = nd_quad3_of(nd_sub(last, first)), across = nd_quad3_cross(e->along, b);
        nd_quad bb = nd_quad3_dot(b, b), ab = nd_quad3_dot(e->along, b),
                skew = nd_quad3_dot(across, across);
        nd_quad s = nd_quad_select(
                    skew > 1e-10f * aa * bb,
                    nd_within_segment(nd_quad3_dot(nd_quad3_cross(apart, b), across) / skew),
                    nd_quad_of(0)),
                t = nd_within_segment((s * ab - nd_quad3_dot(b, apart)) / bb);
        reach += t * ab;
        core = nd_quad3_add_scaled(core, b, t);
    }
    nd_quad3 points = nd_quad3_add_scaled(e->start, e->along, nd_within_segment(reach / aa));
    apart = nd_quad3_sub(core, points);
    nd_quad squared = nd_quad3_dot(apart, apart);
    int nearest = squared[1] < squared[0];
    nearest = squared[2] < nd_min(squared[0], squared[1]) ? 2 : nearest;
    *on_edge = nd_quad3_lane(&points, nearest);
    *on_segment = nd_quad3_lane(&core, nearest);
    return nearest;
}

#endif
