// Tests a point or a segment against all three edges of a triangle at once, with SIMD.
#ifndef ND_TRIANGLE_EDGES_H
#define ND_TRIANGLE_EDGES_H

#include "float4.h"

// Lane k holds edge k, as its start and the vector to its end. The fourth lane repeats the first.
typedef struct nd_triangle_edges {
    nd_vec3x4 start, vector;
} nd_triangle_edges;

ND_INLINE nd_triangle_edges nd_triangle_edges_of(const nd_vec3 corners[3]) {
    nd_vec3x4 start = nd_vec3x4_gather(corners[0], corners[1], corners[2], corners[0]);
    return (nd_triangle_edges){
        start,
        nd_vec3x4_sub(nd_vec3x4_gather(corners[1], corners[2], corners[0], corners[1]), start)};
}

// Whether `point`, projected along the triangle's normal, lies within the triangle.
ND_INLINE bool nd_edges_surround(const nd_triangle_edges *edges, nd_vec3 normal, nd_vec3 point) {
    return nd_mask4_bits(nd_vec3x4_dot(nd_vec3x4_cross(edges->vector, nd_vec3x4_of(normal)),
                                       nd_vec3x4_sub(nd_vec3x4_of(point), edges->start)) > 0) == 0;
}

ND_INLINE nd_float4 nd_float4_clamp01(nd_float4 fraction) {
    return nd_float4_min(nd_float4_max(fraction, nd_float4_of(0)), nd_float4_of(1));
}

// Returns the point of each lane's edge that is nearest to a segment, and sets `*on_segment`. The
// segment runs from `first` by the vector `*along`, and is a point if `along` is NULL. The method
// is that of nd_nearest_on_segments.
ND_INLINE nd_vec3x4 nd_nearest_on_each_edge(const nd_triangle_edges *edges, nd_vec3x4 first,
                                            const nd_vec3 *along, nd_vec3x4 *on_segment) {
    nd_vec3x4 offset = nd_vec3x4_sub(first, edges->start);
    nd_float4 aa = nd_vec3x4_dot(edges->vector, edges->vector),
              projection = nd_vec3x4_dot(edges->vector, offset);
    *on_segment = first;
    if (along) {
        nd_vec3x4 b = nd_vec3x4_of(*along), cross = nd_vec3x4_cross(edges->vector, b);
        nd_float4 bb = nd_vec3x4_dot(b, b), ab = nd_vec3x4_dot(edges->vector, b),
                  cross_squared = nd_vec3x4_dot(cross, cross);
        nd_float4 s = nd_float4_select(
                      cross_squared > 1e-10f * aa * bb,
                      nd_float4_clamp01(nd_vec3x4_dot(nd_vec3x4_cross(offset, b), cross) /
                                        cross_squared),
                      nd_float4_of(0)),
                  t = nd_float4_clamp01((s * ab - nd_vec3x4_dot(b, offset)) / bb);
        projection += t * ab;
        *on_segment = nd_vec3x4_add_scaled(first, b, t);
    }
    return nd_vec3x4_add_scaled(edges->start, edges->vector, nd_float4_clamp01(projection / aa));
}

// Finds the nearest points between the segment from `first` to `last` and the nearest of the three
// edges, and returns that edge's index.
ND_INLINE int nd_nearest_on_edges(const nd_triangle_edges *edges, nd_vec3 first, nd_vec3 last,
                                  nd_vec3 *on_edge, nd_vec3 *on_segment) {
    nd_vec3 along = nd_sub(last, first);
    nd_vec3x4 segment_point,
        points = nd_nearest_on_each_edge(edges, nd_vec3x4_of(first),
                                         nd_is_zero(along) ? NULL : &along, &segment_point),
        offset = nd_vec3x4_sub(segment_point, points);
    nd_float4 squared = nd_vec3x4_dot(offset, offset);
    int nearest = squared[1] < squared[0];
    nearest = squared[2] < nd_min(squared[0], squared[1]) ? 2 : nearest;
    *on_edge = nd_vec3x4_lane(&points, nearest);
    *on_segment = nd_vec3x4_lane(&segment_point, nearest);
    return nearest;
}

#endif
