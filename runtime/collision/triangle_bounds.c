// The separating axis test between a convex shape and four triangles, one in each SIMD lane.
#include "triangle_bounds.h"

#include "triangle_edges.h"

// An impact is bounded as if the shapes were this much nearer, in metres, to allow for rounding.
#define IMPACT_TOLERANCE 1e-5f
// A vector gives no direction if its squared length is under this, in square metres.
#define MIN_LENGTH_SQUARED 1e-14f
// Stands in for a rate of zero, in metres for the whole travel, so that times stay finite.
#define MIN_RATE 1e-20f

// What the axes so far say of each triangle.
typedef struct axis_test {
    // Whether `entry` and `exit` are wanted, or else `gap`. This is a constant in each caller, so
    // the compiler leaves out the other case.
    bool finds_times;
    nd_vec3x4 travel;
    float reach;    // The gap at or under which the shapes count as touching.
    unsigned lanes; // A bit for each triangle that may touch.
    nd_float4 gap;  // A lower bound on the smallest gap during the travel.
    // The shapes can touch only between these two fractions of the travel, and only the times from
    // 0 to `max_time` are of interest.
    nd_float4 entry, exit;
    float max_time;
} axis_test;

ND_INLINE nd_float4 min3(nd_float4 a, nd_float4 b, nd_float4 c) {
    return nd_float4_min(nd_float4_min(a, b), c);
}

ND_INLINE nd_float4 max3(nd_float4 a, nd_float4 b, nd_float4 c) {
    return nd_float4_max(nd_float4_max(a, b), c);
}

ND_INLINE nd_float4 inverse_rate(nd_float4 rate) {
    return 1 / nd_float4_select(nd_float4_abs(rate) > MIN_RATE, rate, nd_float4_of(MIN_RATE));
}

// Tries an axis along which the triangle starts `gap` beyond the shape, and moves away by `rate`.
// Both are scaled by the axis's `length`. A gap of -FLT_MAX says nothing.
ND_INLINE void try_axis(axis_test *test, nd_float4 gap, nd_float4 rate, nd_float4 length) {
    if (!test->finds_times) {
        test->gap = nd_float4_max((gap + nd_float4_min(rate, nd_float4_of(0))) / length, test->gap);
        return;
    }
    nd_float4 inverse = inverse_rate(rate), time = (test->reach * length - gap) * inverse;
    nd_mask4 closes = inverse < 0;
    test->entry = nd_float4_max((nd_float4)((nd_mask4)time & closes), test->entry);
    test->exit = nd_float4_min(nd_float4_select(closes, test->exit, time), test->exit);
}

// Tries an axis in both directions. `low` is the gap along it, and `high` the opposite of the gap
// along its reverse.
ND_INLINE void try_both_ways(axis_test *test, nd_float4 low, nd_float4 high, nd_float4 rate,
                             nd_float4 length) {
    if (!test->finds_times) {
        nd_float4 zero = nd_float4_of(0), gap = nd_float4_max(low + nd_float4_min(rate, zero),
                                                              -high - nd_float4_max(rate, zero));
        test->gap = nd_float4_max(gap / length, test->gap);
        return;
    }
    nd_float4 inverse = inverse_rate(rate), reach = test->reach * length,
              first = (reach - low) * inverse, second = (-reach - high) * inverse;
    test->entry = nd_float4_max(nd_float4_min(first, second), test->entry);
    test->exit = nd_float4_min(nd_float4_max(first, second), test->exit);
}

// Drops the triangles that the axes so far rule out, and returns whether any remain.
ND_INLINE bool any_remain(axis_test *test) {
    test->lanes &= nd_mask4_bits(
        test->finds_times ? test->entry <= nd_float4_min(test->exit, nd_float4_of(test->max_time))
                          : test->gap <= test->reach);
    return test->lanes != 0;
}

// Tries a direction of the given length, along which the triangle spans from `low` to `high`.
ND_INLINE void try_direction(axis_test *test, const nd_convex *convex, nd_vec3x4 direction,
                             nd_float4 length, nd_float4 low, nd_float4 high) {
    nd_float4 core_low, core_high, radius = convex->radius * length;
    nd_convex_project4(convex, direction, &core_low, &core_high);
    try_both_ways(test, low - core_high - radius, high - core_low + radius,
                  nd_vec3x4_dot(direction, test->travel), length);
}

ND_INLINE void try_normals(axis_test *test, const nd_convex *convex,
                           const nd_triangle_batch *batch) {
    nd_float4 offset = nd_vec3x4_dot(batch->normal, batch->corners[0]);
    try_direction(test, convex, batch->normal, nd_float4_of(1), offset, offset);
}

// Tries the three axes of a shape's local bounding box.
ND_INLINE void try_box_faces(axis_test *test, nd_bounds box, const nd_triangle_batch *batch) {
    const nd_vec3x4 *c = batch->corners;
    const nd_float4 one = nd_float4_of(1);
    try_both_ways(test, min3(c[0].x, c[1].x, c[2].x) - box.high.x,
                  max3(c[0].x, c[1].x, c[2].x) - box.low.x, test->travel.x, one);
    try_both_ways(test, min3(c[0].y, c[1].y, c[2].y) - box.high.y,
                  max3(c[0].y, c[1].y, c[2].y) - box.low.y, test->travel.y, one);
    try_both_ways(test, min3(c[0].z, c[1].z, c[2].z) - box.high.z,
                  max3(c[0].z, c[1].z, c[2].z) - box.low.z, test->travel.z, one);
}

// Tries the normals against a hull's bounding box, which is cheaper than against its vertices.
ND_INLINE void try_normals_on_box(axis_test *test, nd_bounds box, const nd_triangle_batch *batch) {
    nd_vec3x4 n = batch->normal,
              size = {nd_float4_abs(n.x), nd_float4_abs(n.y), nd_float4_abs(n.z)};
    nd_vec3 half = nd_scale(nd_bounds_size(box), 0.5f);
    nd_float4 extent = nd_vec3x4_dot(size, nd_vec3x4_of(half)),
              offset = nd_vec3x4_dot(
                  n, nd_vec3x4_sub(batch->corners[0], nd_vec3x4_of(nd_add(box.low, half))));
    try_both_ways(test, offset - extent, offset + extent, nd_vec3x4_dot(n, test->travel),
                  nd_float4_of(1));
}

// Tries the nine cross products of a box's edges with a triangle's. The box is centred on the
// origin.
ND_INLINE void try_box_edges(axis_test *test, nd_vec3 half_size, const nd_triangle_batch *batch) {
    const float half[3] = {half_size.x, half_size.y, half_size.z};
    const nd_float4 travel[3] = {test->travel.x, test->travel.y, test->travel.z};
    for (int edge = 0; edge < 3; edge++) {
        nd_vec3x4 from = batch->corners[edge], third = batch->corners[(edge + 2) % 3],
                  vector = nd_vec3x4_sub(batch->corners[(edge + 1) % 3], from);
        const nd_float4 start[3] = {from.x, from.y, from.z},
                        along[3] = {vector.x, vector.y, vector.z},
                        opposite[3] = {third.x, third.y, third.z};
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            // The axis has the components -along[k] and along[j] on the box's axes j and k.
            int j = (i + 1) % 3, k = (i + 2) % 3;
            nd_float4 squared = along[j] * along[j] + along[k] * along[k],
                      on_edge = along[j] * start[k] - along[k] * start[j],
                      at_corner = along[j] * opposite[k] - along[k] * opposite[j],
                      extent = nd_float4_select(squared > MIN_LENGTH_SQUARED,
                                                nd_float4_abs(along[k]) * half[j] +
                                                    nd_float4_abs(along[j]) * half[k],
                                                nd_float4_of(FLT_MAX));
            try_both_ways(test, nd_float4_min(on_edge, at_corner) - extent,
                          nd_float4_max(on_edge, at_corner) + extent,
                          along[j] * travel[k] - along[k] * travel[j], nd_float4_sqrt(squared));
        }
    }
}

// How the triangles lie against the plane of one face of a hull.
typedef struct face_heights {
    nd_float4 corners[3]; // How far each corner is in front of the plane.
    nd_float4 rate;       // How much the travel adds to that.
} face_heights;

ND_INLINE void try_hull_faces(axis_test *test, const nd_convex *hull,
                              const nd_triangle_batch *batch, face_heights *heights) {
    for (int face = 0; face < hull->face_count; face++) {
        nd_vec3x4 normal = nd_vec3x4_of(hull->planes[face].normal);
        face_heights *h = &heights[face];
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            h->corners[k] = nd_vec3x4_dot(normal, batch->corners[k]) - hull->planes[face].offset;
        }
        h->rate = nd_vec3x4_dot(normal, test->travel);
        try_axis(test, min3(h->corners[0], h->corners[1], h->corners[2]), h->rate, nd_float4_of(1));
    }
}

// Tries the axes between a hull's edges and a triangle's edge from corner `k`.
//
// Such an axis is the blend of the normals of the hull edge's two faces that is perpendicular to
// the triangle's edge. So it exists only if that edge rises from one face and falls toward the
// other, and the gap along it is the same blend of the heights over the two faces.
ND_INLINE void try_hull_edges(axis_test *test, const nd_convex *hull, const face_heights *heights,
                              int k) {
    int end = (k + 1) % 3, opposite = (k + 2) % 3, count = 0;
    uint8_t rises[ND_MAX_HULL_FACES];
    for (int face = 0; face < hull->face_count; face++) {
        rises[face] = (uint8_t)nd_mask4_bits(heights[face].corners[end] > heights[face].corners[k]);
    }
    const uint16_t *listed[ND_MAX_HULL_EDGES];
    for (int i = 0; i < hull->edge_count; i++) {
        const uint16_t *faces = listed[count] = hull->edges[i].faces;
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
        count += ((rises[faces[0]] ^ rises[faces[1]]) & test->lanes) != 0;
    }
    for (int i = 0; i < count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
        const face_heights *left = &heights[listed[i][0]], *right = &heights[listed[i][1]];
        nd_float4 left_rise = left->corners[end] - left->corners[k],
                  right_rise = right->corners[end] - right->corners[k],
                  to_right = left_rise / (left_rise - right_rise), to_left = 1 - to_right;
        nd_mask4 exists = (left_rise > 0) ^ (right_rise > 0);
        float cosine = nd_dot(hull->planes[listed[i][0]].normal, hull->planes[listed[i][1]].normal);
        nd_float4 gap = nd_float4_min(to_left * left->corners[k] + to_right * right->corners[k],
                                      to_left * left->corners[opposite] +
                                          to_right * right->corners[opposite]),
                  rate = to_left * left->rate + to_right * right->rate,
                  squared = 1 - 2 * (1 - cosine) * to_left * to_right;
        try_axis(
            test, nd_float4_select(exists, gap, nd_float4_of(-FLT_MAX)),
            (nd_float4)((nd_mask4)rate & exists),
            nd_float4_sqrt(nd_float4_select(exists & (squared > 0), squared, nd_float4_of(1))));
    }
}

// Returns the shortest vector from the segment between two points to each triangle's edges.
ND_INLINE nd_vec3x4 offset_to_edges(const nd_triangle_batch *batch, nd_vec3x4 first,
                                    const nd_vec3 *along) {
    nd_vec3x4 best = {0};
    nd_float4 best_squared = nd_float4_of(FLT_MAX);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_triangle_edges edges = {batch->corners[k],
                                   nd_vec3x4_sub(batch->corners[(k + 1) % 3], batch->corners[k])};
        nd_vec3x4 on_segment, on_edge = nd_nearest_on_each_edge(&edges, first, along, &on_segment),
                              offset = nd_vec3x4_sub(on_edge, on_segment);
        nd_float4 squared = nd_vec3x4_dot(offset, offset);
        best = nd_vec3x4_select(squared < best_squared, offset, best);
        best_squared = nd_float4_min(squared, best_squared);
    }
    return best;
}

// Tries a direction of any length. One that is too short is replaced by the triangle's normal.
ND_INLINE void try_any_direction(axis_test *test, const nd_convex *convex,
                                 const nd_triangle_batch *batch, nd_vec3x4 direction) {
    nd_mask4 is_short = nd_vec3x4_dot(direction, direction) < MIN_LENGTH_SQUARED;
    direction = nd_vec3x4_add_scaled(direction, batch->normal,
                                     (nd_float4)(is_short & (nd_mask4)nd_float4_of(1)));
    nd_float4 a = nd_vec3x4_dot(direction, batch->corners[0]),
              b = nd_vec3x4_dot(direction, batch->corners[1]),
              c = nd_vec3x4_dot(direction, batch->corners[2]);
    try_direction(test, convex, direction, nd_float4_sqrt(nd_vec3x4_dot(direction, direction)),
                  min3(a, b, c), max3(a, b, c));
}

// For a sphere, a capsule or a cylinder, tries the direction from its point or segment to the
// triangle's nearest edge. For a time, that is taken at the earliest time so far, which makes it a
// step of conservative advancement.
ND_INLINE void try_nearest_edges(axis_test *test, const nd_convex *convex,
                                 const nd_triangle_batch *batch) {
    nd_vec3x4 first = nd_vec3x4_of(convex->vertices[0]);
    if (test->finds_times) {
        first =
            nd_vec3x4_add_scaled(first, test->travel, -nd_float4_min(test->entry, nd_float4_of(1)));
    }
    nd_vec3 along = nd_sub(convex->vertices[convex->vertex_count - 1], convex->vertices[0]);
    try_any_direction(test, convex, batch,
                      convex->vertex_count == 1 ? offset_to_edges(batch, first, NULL)
                                                : offset_to_edges(batch, first, &along));
}

// Tries the axes of any convex shape, cheapest first, until no triangle remains.
ND_INLINE void try_axes(axis_test *test, const nd_shape *shape, const nd_triangle_batch *batch,
                        bool with_hull_edges) {
    const nd_convex *convex = &shape->convex;
    if (convex->radius > 0) {
        try_normals(test, convex, batch);
        if (any_remain(test)) {
            try_nearest_edges(test, convex, batch);
            any_remain(test);
        }
        return;
    }
    try_box_faces(test, shape->bounds, batch);
    try_normals_on_box(test, shape->bounds, batch);
    if (!any_remain(test)) {
        return;
    }
    if (convex->is_box) {
        try_box_edges(test, convex->half_size, batch);
        any_remain(test);
        return;
    }
    try_normals(test, convex, batch);
    if (!any_remain(test)) {
        return;
    }
    if (convex->cylinder_radius > 0) {
        try_nearest_edges(test, convex, batch);
        for (int k = 0; k < 3 && any_remain(test); k++) {
            try_any_direction(test, convex, batch, nd_triangle_batch_outward(batch, k));
        }
    } else {
        face_heights heights[ND_MAX_HULL_FACES];
        try_hull_faces(test, convex, batch, heights);
        for (int k = 0; k < 3 && with_hull_edges && any_remain(test); k++) {
            try_hull_edges(test, convex, heights, k);
        }
    }
    any_remain(test);
}

nd_float4 nd_bound_gaps(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3 travel,
                        float max_gap) {
    axis_test test = {false, nd_vec3x4_of(travel), max_gap, batch->lanes,
                      .gap = nd_float4_of(-FLT_MAX)};
    try_axes(&test, shape, batch, true);
    batch->lanes = test.lanes;
    return test.gap;
}

void nd_cull_contacts(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3 travel,
                      float margin) {
    unsigned behind =
        batch->lanes &
        nd_mask4_bits(nd_vec3x4_dot(batch->normal, nd_vec3x4_sub(nd_vec3x4_of(shape->center),
                                                                 batch->corners[0])) <= 0);
    axis_test test = {false, nd_vec3x4_of(travel), margin, batch->lanes,
                      .gap = nd_float4_of(-FLT_MAX)};
    // A hull's edges rule out too few more triangles to pay for themselves.
    try_axes(&test, shape, batch, false);
    batch->lanes = test.lanes | behind;
}

// Finds the interval of `travel` in which each triangle may be within `reach` of the shape.
static axis_test find_times(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3x4 travel,
                            float reach, float max_time) {
    axis_test test = {
        true, travel, reach, batch->lanes, .exit = nd_float4_of(FLT_MAX), .max_time = max_time};
    try_axes(&test, shape, batch, true);
    batch->lanes = test.lanes;
    return test;
}

nd_float4 nd_bound_impact_times(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3 travel,
                                float depth, float max_time) {
    return find_times(shape, batch, nd_vec3x4_of(travel), IMPACT_TOLERANCE - depth, max_time).entry;
}

nd_float4 nd_measure_lifts(const nd_shape *shape, nd_triangle_batch *batch) {
    const nd_convex *convex = &shape->convex;
    const nd_vec3x4 normal = batch->normal, zero = {0};
    if (convex->face_count > 0) {
        return find_times(shape, batch, nd_vec3x4_sub(zero, normal), 0, 0).exit;
    }
    nd_float4 depth = -nd_bound_gaps(shape, batch, ND_ZERO, 0);
    // The core's lower end is a sphere of radius r, at a depth h under the triangle's plane and a
    // distance d to the side of the triangle. It is clear once it has risen by h + sqrt(r^2 - d^2).
    nd_float4 offset = nd_vec3x4_dot(normal, batch->corners[0]),
              half_length = nd_float4_of(convex->vertices[0].y);
    nd_vec3x4 end = {.y = nd_float4_select(normal.y > 0, half_length, -half_length)};
    nd_float4 under = offset - normal.y * end.y;
    if ((batch->lanes & nd_mask4_bits(under > 0)) == 0) {
        return depth;
    }
    nd_mask4 beside = {0};
    for (int k = 0; k < 3; k++) {
        beside |= nd_vec3x4_dot(nd_triangle_batch_outward(batch, k),
                                nd_vec3x4_sub(end, batch->corners[k])) > 0;
    }
    nd_vec3x4 to_edge = offset_to_edges(batch, nd_vec3x4_add_scaled(end, normal, under), NULL);
    nd_float4 rise_squared = convex->radius * convex->radius -
                             (nd_float4)(beside & (nd_mask4)nd_vec3x4_dot(to_edge, to_edge));
    return nd_float4_select((under > 0) & (rise_squared > 0),
                            nd_float4_max(under + nd_float4_sqrt(rise_squared), depth), depth);
}
