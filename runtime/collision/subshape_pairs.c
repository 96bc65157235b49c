// Pairs up the parts of compounds and the triangles of meshes and heightfields.
#include "subshape_pairs.h"

#include "triangle_bounds.h"

// An overlap up to this deep, in metres, is not a collision if it is only in passing. The value is
// well above the depth at which bodies rest on each other. Thin shapes use a tenth of their
// thickness instead.
#define GRAZE_DEPTH 0.003f

// A sorted search holds this many packs of triangles before it visits them.
#define SORTED_PACKS 8

typedef struct traversal {
    const nd_collision_query *query;
    const nd_pair_search *search;
    nd_vec3 travel; // That of the current subshape of B, in world axes.
    float margin;   // Likewise that of the current subshape.
    nd_subshape_pair pair;
    nd_transformed_convex transformed; // The current subshape of A, in the space of B's subshape.
} traversal;

// The box, in A's space, that encloses the current subshape of B throughout its travel, with the
// margin. `axes` are A's, in the subshape's space, and `origin` is the subshape's, in A's space.
ND_INLINE nd_bounds swept_bounds_in_a(const traversal *t, const nd_shape *subshape,
                                      const nd_mat3 *axes, nd_vec3 origin) {
    nd_float4 low, high;
    nd_convex_project4(&subshape->convex, nd_vec3x4_gather(axes->x, axes->y, axes->z, axes->z),
                       &low, &high);
    nd_bounds box =
        nd_bounds_grow((nd_bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}},
                       subshape->convex.radius + t->margin);
    return nd_bounds_shift(nd_bounds_sweep(box, nd_unrotate(t->query->pose_a.rotation, t->travel)),
                           origin);
}

// Visits the triangle in one lane. Like the other visiting functions, returns false if the visitor
// has stopped the search.
ND_INLINE bool visit_lane(traversal *t, const nd_vec3x4 corners[3], const nd_vec3x4 *normal,
                          nd_mask4 indices, int lane) {
    const nd_vec3 own[3] = {nd_vec3x4_lane(&corners[0], lane), nd_vec3x4_lane(&corners[1], lane),
                            nd_vec3x4_lane(&corners[2], lane)};
    const nd_shape *shape = t->query->shape_a;
    t->pair.triangle = (uint32_t)indices[lane];
    if (shape->kind == ND_SHAPE_MESH && t->search->order == ND_CONTACT_ORDER) {
        __builtin_prefetch(&shape->mesh.adjacency.items[t->pair.triangle]);
    }
    nd_set_triangle(&t->transformed, own, nd_vec3x4_lane(normal, lane));
    return t->search->visit(t->search->context, &t->pair);
}

static bool visit_in_order(traversal *t, nd_ranked_pack *packs, int count) {
    const float *limit = t->search->limit;
    int lane;
    for (const nd_ranked_pack *pack;
         (pack = nd_take_lowest(packs, count, limit ? *limit : FLT_MAX, &lane, &t->pair.bound));) {
        if (!visit_lane(t, pack->corners, &pack->normal, pack->indices, lane)) {
            return false;
        }
    }
    return true;
}

// Rules out the batch's triangles that the search does not want, and returns the others' bounds.
ND_INLINE nd_float4 bound_triangles(const traversal *t, const nd_shape *subshape,
                                    nd_triangle_batch *batch) {
    const nd_pair_search *search = t->search;
    nd_vec3 travel = t->pair.convexes.travel;
    switch (search->order) {
    case ND_CONTACT_ORDER:
        nd_cull_contacts(subshape, batch, travel, t->margin);
        return nd_float4_of(-FLT_MAX);
    case ND_EARLIEST_FIRST:
        return nd_bound_impact_times(subshape, batch, travel, search->depth, *search->limit);
    case ND_LONGEST_LIFT_FIRST:
        return -nd_measure_lifts(subshape, batch);
    default:
        return nd_bound_gaps(subshape, batch, travel, search->limit ? *search->limit : t->margin);
    }
}

// Visits the triangles of A that are near a subshape of B, whose origin in A's space is `origin`.
static bool visit_triangles(traversal *t, const nd_shape *subshape, nd_quat a_to_local,
                            nd_point origin) {
    const nd_collision_query *query = t->query;
    const nd_shape *shape = query->shape_a;
    t->pair.triangle_to_local = nd_matrix(a_to_local);
    nd_bounds box = swept_bounds_in_a(t, subshape, &t->pair.triangle_to_local, nd_to_vec3(origin));
    // The box is extended to triangles that have risen past the subshape, or that it has sunk
    // below.
    box.high.y +=
        query->ground_rise + (shape->kind == ND_SHAPE_HEIGHTFIELD ? query->previous_depth : 0);
    box = nd_bounds_sweep(box, nd_scale(nd_unrotate(query->pose_a.rotation, query->previous_normal),
                                        query->previous_depth));
    nd_init_triangle(&t->transformed);
    bool sorts = t->search->order >= ND_NEAREST_FIRST;
    nd_ranked_pack packs[SORTED_PACKS];
    int count = 0;
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, shape, &t->pair.triangle_to_local, origin, box, NULL);
    batch.keeps_order = false;
    while (nd_triangle_batch_next(&batch)) {
        nd_float4 bounds = bound_triangles(t, subshape, &batch);
        if (sorts && batch.lanes != 0) {
            packs[count++] = nd_rank_pack(&batch, bounds);
            if (count == SORTED_PACKS && !visit_in_order(t, packs, count)) {
                return false;
            }
            count %= SORTED_PACKS;
        }
        for (unsigned lanes = sorts ? 0 : batch.lanes; lanes != 0; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            t->pair.bound = bounds[lane];
            if (!visit_lane(t, batch.corners, &batch.normal, batch.pack->indices, lane)) {
                return false;
            }
        }
    }
    return count == 0 || visit_in_order(t, packs, count);
}

// Whether a sphere about a point in the space of B's subshape stays clear of that subshape's
// bounding sphere or box.
ND_INLINE bool is_clear_of(const nd_shape *subshape, nd_vec3 center, float radius) {
    nd_vec3 outside = nd_vec3_max(
        nd_vec3_max(nd_sub(center, subshape->bounds.high), nd_sub(subshape->bounds.low, center)),
        ND_ZERO);
    float reach = radius + subshape->outer_radius;
    return nd_length_squared(outside) > radius * radius ||
           nd_distance_squared(center, subshape->center) > reach * reach;
}

// Visits one convex subshape of A, whose pose in the space of B's subshape is given.
static bool visit_convex(traversal *t, const nd_shape *subshape_a, nd_quat rotation,
                         nd_vec3 position) {
    nd_mat3 matrix = nd_matrix(rotation);
    nd_transform_convex(&t->transformed, &subshape_a->convex, &matrix, position);
    return t->search->visit(t->search->context, &t->pair);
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
    pair->convexes.travel = nd_apply_transposed(&pair->to_world, nd_negate(t->travel));
    pair->convexes.margin = t->margin;
    pair->convexes.graze_depth = nd_min(GRAZE_DEPTH, subshape->inner_radius / 5);

    nd_quat a_to_local = nd_quat_multiply(nd_quat_inverse(rotation), query->pose_a.rotation);
    nd_point origin = nd_offset(query->pose_b.position, offset);
    if (pair->triangle_shape) {
        return visit_triangles(t, subshape, a_to_local, nd_to_local(&query->pose_a, origin));
    }
    nd_vec3 position =
        nd_apply_transposed(&pair->to_world, nd_displacement(origin, query->pose_a.position));
    if (nd_is_convex(a)) {
        bool is_clear = t->search->order != ND_CONTACT_ORDER && nd_is_zero(t->travel) &&
                        is_clear_of(subshape, nd_add(position, nd_rotate(a_to_local, a->center)),
                                    a->outer_radius + t->margin);
        return is_clear || visit_convex(t, a, a_to_local, position);
    }
    nd_mat3 axes = nd_matrix(a_to_local);
    nd_box_search search;
    nd_box_search_begin(
        &search, &a->compound.tree,
        swept_bounds_in_a(t, subshape, &axes, nd_to_vec3(nd_to_local(&query->pose_a, origin))));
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

// Sets the traversal's travel and margin for a part of B, as B turns. `turn` is in B's space.
//
// The part's centre moves along a tangent, which strays from its arc by half the angle times the
// length. The part also turns about that centre.
static void follow_turn(traversal *t, const nd_part *part, nd_vec3 center, nd_vec3 turn) {
    const nd_collision_query *query = t->query;
    nd_vec3 tangent = nd_cross(turn, nd_sub(center, query->pivot));
    t->travel = nd_add(query->travel, nd_rotate(query->pose_b.rotation, tangent));
    t->margin = query->margin + nd_length(turn) * nd_length(tangent) / 2 +
                nd_turn_distance(part->shape, part->shape->center, part->shape->rotation_radius,
                                 nd_unrotate(part->rotation, turn));
}

// Visits the parts of a compound B that are near A.
static void visit_parts(traversal *t) {
    const nd_collision_query *query = t->query;
    const nd_shape *a = query->shape_a, *b = query->shape_b;
    nd_quat rotation = query->pose_b.rotation,
            b_to_a = nd_quat_multiply(nd_quat_inverse(query->pose_a.rotation), rotation);
    nd_vec3 turn = nd_unrotate(rotation, query->turn);
    float sinking = query->ground_rise + query->previous_depth,
          turning =
              nd_length(turn) * (b->outer_radius + nd_length(nd_sub(query->pivot, b->center)));
    nd_bounds a_in_b =
        nd_bounds_shift(nd_shape_bounds(a, nd_quat_inverse(b_to_a)),
                        nd_to_vec3(nd_to_local(&query->pose_b, query->pose_a.position)));
    nd_box_search search;
    nd_box_search_begin(&search, &b->compound.tree,
                        nd_bounds_sweep(nd_bounds_grow(a_in_b, query->margin + sinking + turning),
                                        nd_unrotate(rotation, nd_negate(query->travel))));
    // A's box is loose in B's space, so each part's bounding sphere is also tested in A's.
    nd_mat3 axes = nd_matrix(b_to_a);
    nd_vec3 origin = nd_to_vec3(nd_to_local(&query->pose_a, query->pose_b.position));
    nd_bounds reach = nd_bounds_sweep(
        nd_bounds_grow(nd_bounds_shift(a->bounds, nd_negate(origin)),
                       query->margin + sinking + turning +
                           4 * FLT_EPSILON * (nd_max_component(nd_abs(origin)) + b->outer_radius)),
        nd_unrotate(query->pose_a.rotation, nd_negate(query->travel)));
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &b->compound.parts[index];
        nd_vec3 center = nd_add(part->position, nd_rotate(part->rotation, part->shape->center)),
                in_a = nd_apply(&axes, center);
        if (!nd_bounds_overlap(nd_bounds_grow((nd_bounds){in_a, in_a}, part->shape->outer_radius),
                               reach)) {
            continue;
        }
        if (turning > 0) {
            follow_turn(t, part, center, turn);
        }
        t->pair.part_b = index;
        if (!visit_subshape(t, part->shape, nd_quat_multiply(rotation, part->rotation),
                            nd_rotate(rotation, part->position))) {
            return;
        }
    }
}

void nd_search_subshape_pairs(const nd_collision_query *query, const nd_pair_search *search) {
    traversal t; // Left uninitialised, because it is large and zeroing it would cost time.
    t.query = query;
    t.search = search;
    t.travel = query->travel;
    t.margin = query->margin;
    t.pair.part_a = t.pair.part_b = 0;
    t.pair.bound = -FLT_MAX;
    if (nd_is_convex(query->shape_b)) {
        visit_subshape(&t, query->shape_b, query->pose_b.rotation, ND_ZERO);
    } else {
        visit_parts(&t);
    }
}

void nd_visit_subshape_pairs(const nd_collision_query *query, nd_subshape_pair_visitor *visit,
                             void *context) {
    nd_search_subshape_pairs(query, &(nd_pair_search){ND_CONTACT_ORDER, visit, context, NULL, 0});
}
