// Tests the nine pairs of edges three at a time, in the space of a box. Throughout, i is the box's
// axis along which its edge runs, and j and k are the next two.
#include "box_axis.h"

// Two edges are parallel, and their cross product is no axis, if the squared sine of their angle is
// under this (about 0.06 degrees).
#define PARALLEL_SINE_SQUARED 1e-6f

// The same for two boxes, whose long edges can cross at a far smaller angle and still matter.
#define PARALLEL_BOX_SINE_SQUARED 1e-10f

// Returns 4 i plus the lane of the widest gap, or -1 unless that is clearly wider than `face_gap`.
// Lane 3 must repeat lane 0.
ND_INLINE int find_widest(const nd_float4 gaps[3], float face_gap) {
    nd_float4 widest = nd_float4_largest(nd_float4_max(nd_float4_max(gaps[0], gaps[1]), gaps[2]));
    return widest[0] > face_gap + ND_AXIS_PREFERENCE
               ? __builtin_ctz(nd_mask4_bits(gaps[0] == widest) |
                               nd_mask4_bits(gaps[1] == widest) << 4 |
                               nd_mask4_bits(gaps[2] == widest) << 8)
               : -1;
}

ND_INLINE nd_vec3 axis_of(const nd_convex *box, int i) {
    return box->planes[2 * (size_t)i].normal;
}

// The axis from a segment to an edge of a box, without its gap. `on_j` and `on_k` are the
// components of its normal.
static nd_axis edge_axis(const nd_convex *box, int i, float on_j, float on_k, nd_vec3 start,
                         nd_vec3 end) {
    int j = (i + 1) % 3, k = (i + 2) % 3, corner = (on_j < 0) << j | (on_k < 0) << k;
    nd_axis axis = {nd_add_scaled(nd_scale(axis_of(box, j), on_j), axis_of(box, k), on_k),
                    .kind = ND_AXIS_POINTS};
    nd_nearest_on_segments(box->vertices[corner], box->vertices[corner | 1 << i], start, end,
                           &axis.on_b, &axis.on_a);
    return axis;
}

void nd_try_triangle_box_edges(const nd_convex *triangle, const nd_convex *box, nd_axis *best) {
    const nd_mat3 axes = {box->planes[0].normal, box->planes[2].normal, box->planes[4].normal};
    nd_vec3 v[3];
    for (int k = 0; k < 3; k++) {
        v[k] = nd_apply_transposed(&axes, nd_sub(triangle->vertices[k], box->center));
    }
    nd_vec3x4 starts = nd_vec3x4_gather(v[0], v[1], v[2], v[0]),
              edges = nd_vec3x4_sub(nd_vec3x4_gather(v[1], v[2], v[0], v[1]), starts),
              to_opposites = nd_vec3x4_sub(nd_vec3x4_gather(v[2], v[0], v[1], v[2]), starts);
    const nd_float4 start[3] = {starts.x, starts.y, starts.z},
                    along[3] = {edges.x, edges.y, edges.z},
                    to_opposite[3] = {to_opposites.x, to_opposites.y, to_opposites.z};
    const float half[3] = {box->half_size.x, box->half_size.y, box->half_size.z};
    nd_float4 gaps[3], scales[3], parallel = PARALLEL_SINE_SQUARED * nd_vec3x4_dot(edges, edges);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        // The axis has the components -along[k] and along[j] on the box's axes j and k. Its sign is
        // chosen so that the triangle is behind it.
        int j = (i + 1) % 3, k = (i + 2) % 3;
        nd_float4 squared = along[j] * along[j] + along[k] * along[k],
                  scale = 1 / nd_float4_sqrt(squared);
        scales[i] =
            nd_float4_select(along[j] * to_opposite[k] > along[k] * to_opposite[j], -scale, scale);
        gaps[i] = nd_float4_select(
            squared > parallel,
            (along[k] * start[j] - along[j] * start[k]) * scales[i] -
                (nd_float4_abs(along[k]) * half[j] + nd_float4_abs(along[j]) * half[k]) * scale,
            nd_float4_of(-FLT_MAX));
    }
    int found = find_widest(gaps, best->gap);
    if (found >= 0) {
        int i = found / 4, edge = found % 4;
        float scale = scales[i][edge];
        *best =
            edge_axis(box, i, -along[(i + 2) % 3][edge] * scale, along[(i + 1) % 3][edge] * scale,
                      triangle->vertices[edge], triangle->vertices[(edge + 1) % 3]);
        best->gap = gaps[i][edge];
    }
}

// A box's axes and half extents, one to a lane. Lane 3 repeats lane 0.
typedef struct box_lanes {
    nd_vec3x4 axes;
    nd_float4 half;
} box_lanes;

ND_INLINE box_lanes lanes_of(const nd_convex *box) {
    const nd_plane *p = box->planes;
    nd_vec3 half = box->half_size;
    return (box_lanes){nd_plane4_gather(p, p + 2, p + 4, p).normal,
                       {half.x, half.y, half.z, half.x}};
}

// The best face of a box. `offset` is the other box's centre along each of its axes, and row i of
// `cosines` is the other's axis i along them.
ND_INLINE nd_axis best_face(const nd_convex *box, nd_float4 half, nd_float4 offset,
                            const nd_float4 cosines[3], nd_vec3 other_half) {
    nd_vec3x4 spread = {nd_float4_abs(cosines[0]), nd_float4_abs(cosines[1]),
                        nd_float4_abs(cosines[2])};
    nd_float4 gaps = nd_float4_abs(offset) - half - nd_vec3x4_dot(spread, nd_vec3x4_of(other_half));
    int axis = nd_float4_largest_lane(gaps) % 3,
        face = 2 * axis + (nd_mask4_bits(offset < 0) >> axis & 1);
    return (nd_axis){box->planes[face].normal, nd_float4_largest(gaps)[0], ND_AXIS_FACE_A,
                     .face = face};
}

// Replaces `best` if a pair of edges is clearly better. `along` has A's axes in B's space, one to a
// lane, and `offset` is B's centre from A's in that space.
ND_INLINE void try_box_edges(const nd_convex *a, nd_float4 half_a, const nd_convex *b,
                             nd_float4 half_b, const nd_float4 along[3], nd_float4 offset,
                             nd_axis *best) {
    nd_float4 gaps[3], scales[3], next_half = nd_float4_next_of_three(half_a),
                                  last_half = nd_float4_next_of_three(next_half);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        // The axis has the components -along[k] and along[j]. Its products with A's other two axes
        // are `to_next`, and the negative of the previous lane's `to_next`.
        int j = (i + 1) % 3, k = (i + 2) % 3;
        nd_float4 squared = along[j] * along[j] + along[k] * along[k],
                  scale = 1 / nd_float4_sqrt(squared),
                  centers = along[j] * offset[k] - along[k] * offset[j],
                  to_next = nd_float4_abs(along[j] * nd_float4_next_of_three(along[k]) -
                                          along[k] * nd_float4_next_of_three(along[j])),
                  extents = nd_float4_abs(along[k]) * half_b[j] +
                            nd_float4_abs(along[j]) * half_b[k] + to_next * next_half +
                            ND_SHUFFLE(to_next, to_next, 2, 0, 1, 2) * last_half;
        scales[i] = nd_float4_times_sign(scale, centers);
        gaps[i] =
            nd_float4_select(squared > PARALLEL_BOX_SINE_SQUARED,
                             (nd_float4_abs(centers) - extents) * scale, nd_float4_of(-FLT_MAX));
    }
    int found = find_widest(gaps, best->gap);
    if (found < 0) {
        return;
    }
    int i = found / 4, j = (i + 1) % 3, k = (i + 2) % 3, lane = found % 4;
    float on_j = -along[k][lane] * scales[i][lane], on_k = along[j][lane] * scales[i][lane];
    unsigned corner = nd_mask4_bits(along[j] * on_j + along[k] * on_k > 0) & 7 & ~(1u << lane);
    *best = edge_axis(b, i, on_j, on_k, a->vertices[corner], a->vertices[corner | 1u << lane]);
    best->gap = gaps[i][lane];
}

nd_axis nd_axis_between_boxes(const nd_convex *a, const nd_convex *b, float max_gap) {
    box_lanes lanes_a = lanes_of(a), lanes_b = lanes_of(b);
    nd_vec3x4 offset = nd_vec3x4_of(nd_sub(b->center, a->center));
    nd_float4 b_on_a[4], a_on_b[4];
    for (int i = 0; i < 4; i++) {
        a_on_b[i] = b_on_a[i] = nd_vec3x4_dot(lanes_a.axes, nd_vec3x4_of(axis_of(b, i % 3)));
    }
    nd_float4_transpose(a_on_b);
    nd_float4 offset_on_b = nd_vec3x4_dot(lanes_b.axes, offset);
    nd_axis best = nd_better_face(
        best_face(a, lanes_a.half, nd_vec3x4_dot(lanes_a.axes, offset), b_on_a, b->half_size),
        best_face(b, lanes_b.half, -offset_on_b, a_on_b, a->half_size));
    if (best.gap <= max_gap) {
        try_box_edges(a, lanes_a.half, b, lanes_b.half, b_on_a, offset_on_b, &best);
    }
    return best;
}
