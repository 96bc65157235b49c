// Pairs up the parts of compounds and the triangles of meshes and heightfields.
#include "subshape_pairs.h"

#include "triangle_batch.h"

// An overlap up to this deep, in metres, is not a collision if it is only in passing. The value is
// well above the depth at which bodies rest on each other. Thin shapes use a tenth of their
// thickness instead.
#define GRAZE_DEPTH 0.003f

typedef struct traversal {
    const nd_collision_query *query;
    nd_subshape_pair_visitor *visit;
    void *context;
    nd_subshape_pair pair;
    nd_transformed_convex transformed; // The current subshape of A, in the space of B's subshape.
} traversal;

// The box, in A's space, that encloses a subshape of B throughout its travel, with the margin.
// `origin` is the subshape's origin in A's space.
static nd_bounds swept_bounds_in_a(const nd_collision_query *query, const nd_shape *subshape,
                                   nd_quat a_to_local, nd_vec3 origin) {
    nd_bounds box =
        nd_bounds_grow(nd_shape_bounds(subshape, nd_quat_inverse(a_to_local)), query->margin);
    return nd_bounds_shift(nd_bounds_sweep(box, nd_unrotate(query->pose_a.rotation, query->travel)),
                           origin);
}

// For four planes that move with the moving shape, the smallest gap to the fixed shape's core
// during the travel. Each gap is scaled by the length of its plane's normal.
ND_INLINE nd_float4 gap_to_plane(const nd_moving_pair *convexes, nd_vec3x4 normal,
                                 nd_vec3x4 point) {
    nd_float4 low, high;
    nd_convex_project4(convexes->fixed, normal, &low, &high);
    return low - nd_vec3x4_dot(normal, point) -
           nd_float4_max(nd_vec3x4_dot(normal, nd_vec3x4_of(convexes->travel)), nd_float4_of(0));
}

// Rejects most triangles cheaply, and returns a bit for each that remains. The core's height above
// a triangle and its distance outside any one edge are perpendicular, so by Pythagoras they give a
// lower bound on its distance.
ND_INLINE unsigned cull_triangles(const nd_moving_pair *convexes, const nd_triangle_batch *batch) {
    float reach = convexes->margin + convexes->fixed->radius;
    nd_float4 height = nd_float4_max(gap_to_plane(convexes, batch->normal, batch->corners[0]),
                                     nd_float4_of(0)),
              remaining_squared = reach * reach - height * height;
    unsigned lanes = batch->lanes & nd_mask4_bits(remaining_squared >= 0);
    // The edge test applies only while the shape's origin is in front of the triangle. A shape that
    // has sunk under a slope must be lifted by the triangle above it, whichever way that faces.
    nd_mask4 above = nd_vec3x4_dot(batch->normal, batch->corners[0]) < 0;
    if (lanes == 0) {
        return 0;
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_vec3x4 outward = nd_triangle_batch_outward(batch, k);
        nd_float4 outside = gap_to_plane(convexes, outward, batch->corners[k]);
        lanes &= ~nd_mask4_bits(
            above & (outside > 0) &
            (outside * outside > remaining_squared * nd_vec3x4_dot(outward, outward)));
    }
    return lanes;
}

// Visits the triangles of A that are near a subshape of B, whose origin in A's space is `origin`.
// Like the two functions below, returns false if the visitor has stopped the search.
static bool visit_triangles(traversal *t, const nd_shape *subshape, nd_quat a_to_local,
                            nd_point origin) {
    const nd_shape *shape = t->query->shape_a;
    nd_subshape_pair *pair = &t->pair;
    pair->triangle_to_local = nd_matrix(a_to_local);
    nd_bounds box = swept_bounds_in_a(t->query, subshape, a_to_local, nd_to_vec3(origin));
    // The box is extended to triangles that have risen past the subshape, or that it has sunk
    // below.
    box.high.y += t->query->ground_rise +
                  (shape->kind == ND_SHAPE_HEIGHTFIELD ? t->query->previous_depth : 0);
    box = nd_bounds_sweep(
        box, nd_scale(nd_unrotate(t->query->pose_a.rotation, t->query->previous_normal),
                      t->query->previous_depth));
    nd_init_triangle(&t->transformed);
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, shape, &pair->triangle_to_local, origin, box, NULL);
    while (nd_triangle_batch_next(&batch)) {
        for (unsigned lanes = cull_triangles(&pair->convexes, &batch); lanes != 0;
             lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            const nd_vec3 corners[3] = {nd_vec3x4_lane(&batch.corners[0], lane),
                                        nd_vec3x4_lane(&batch.corners[1], lane),
                                        nd_vec3x4_lane(&batch.corners[2], lane)};
            pair->triangle = (uint32_t)batch.pack->indices[lane];
            if (shape->kind == ND_SHAPE_MESH) {
                __builtin_prefetch(&shape->mesh.adjacency.items[pair->triangle]);
            }
            nd_set_triangle(&t->transformed, corners, nd_vec3x4_lane(&batch.normal, lane));
            if (!t->visit(t->context, pair)) {
                return false;
            }
        }
    }
    return true;
}

// Visits one convex subshape of A, whose pose in the space of B's subshape is given.
static bool visit_convex(traversal *t, const nd_shape *subshape_a, nd_quat rotation,
                         nd_vec3 position) {
    nd_mat3 matrix = nd_matrix(rotation);
    nd_transform_convex(&t->transformed, &subshape_a->convex, &matrix, position);
    return t->visit(t->context, &t->pair);
}

// Visits one subshape of B against all of A. `rotation` is the subshape's in the world, and
// `offset` is its origin relative to B's, in world axes.
static bool visit_subshape(traversal *t, const nd_shape *subshape, nd_quat rotation,
                           nd_vec3 offset) {
    const nd_collision_query *query = t->query;
    const nd_shape *a = query->shape_a;
    nd_subshape_pair *pair = &t->pair;
    pair->center = subshape->center;
    pair->to_world = nd_matrix(rotation);
    pair->offset = offset;
    pair->triangle_shape = nd_is_triangle_shape(a) ? a : NULL;
    pair->convexes.fixed = &subshape->convex;
    pair->convexes.moving = &t->transformed;
    pair->convexes.travel = nd_apply_transposed(&pair->to_world, nd_negate(query->travel));
    pair->convexes.margin = query->margin;
    pair->convexes.graze_depth = nd_min(GRAZE_DEPTH, subshape->inner_radius / 5);

    nd_quat a_to_local = nd_quat_multiply(nd_quat_inverse(rotation), query->pose_a.rotation);
    nd_point origin = nd_offset(query->pose_b.position, offset);
    if (pair->triangle_shape) {
        return visit_triangles(t, subshape, a_to_local, nd_to_local(&query->pose_a, origin));
    }
    nd_vec3 position =
        nd_apply_transposed(&pair->to_world, nd_displacement(origin, query->pose_a.position));
    if (nd_is_convex(a)) {
        return visit_convex(t, a, a_to_local, position);
    }
    nd_box_search search;
    nd_box_search_begin(&search, &a->compound.tree,
                        swept_bounds_in_a(query, subshape, a_to_local,
                                          nd_to_vec3(nd_to_local(&query->pose_a, origin))));
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &a->compound.parts[index];
        pair->part_a = index;
        if (!visit_convex(t, part->shape, nd_quat_multiply(a_to_local, part->rotation),
                          nd_add(position, nd_rotate(a_to_local, part->position)))) {
            return false;
        }
    }
    return true;
}

void nd_visit_subshape_pairs(const nd_collision_query *query, nd_subshape_pair_visitor *visit,
                             void *context) {
    traversal t; // Left uninitialised, because it is large and zeroing it would cost time.
    t.query = query;
    t.visit = visit;
    t.context = context;
    t.pair.part_a = t.pair.part_b = 0;
    const nd_shape *b = query->shape_b;
    nd_quat rotation = query->pose_b.rotation;
    if (nd_is_convex(b)) {
        visit_subshape(&t, b, rotation, ND_ZERO);
        return;
    }
    // B is a compound. The same box search, with the roles swapped, finds the parts of B that are
    // near A.
    nd_collision_query reversed = {.pose_a = query->pose_b,
                                   .travel = nd_negate(query->travel),
                                   .margin =
                                       query->margin + query->ground_rise + query->previous_depth};
    nd_quat b_to_a = nd_quat_multiply(nd_quat_inverse(query->pose_a.rotation), rotation);
    nd_box_search search;
    nd_box_search_begin(
        &search, &b->compound.tree,
        swept_bounds_in_a(&reversed, query->shape_a, b_to_a,
                          nd_to_vec3(nd_to_local(&query->pose_b, query->pose_a.position))));
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &b->compound.parts[index];
        t.pair.part_b = index;
        if (!visit_subshape(&t, part->shape, nd_quat_multiply(rotation, part->rotation),
                            nd_rotate(rotation, part->position))) {
            return;
        }
    }
}
