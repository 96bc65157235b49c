// Walking the parts of compounds and the triangles of surfaces.
#include "part_pairs.h"

#include "triangle_batch.h"

// A passing overlap up to this deep, in metres, is not a hit. It is well above the depth at which
// bodies rest on each other. Small shapes get a tenth of their thickness instead.
#define GRAZE 0.003f

typedef struct walk {
    const nd_collision_query *query;
    nd_part_visitor *visit;
    void *context;
    nd_part_pair pair;
    nd_placed_convex placed;
} walk;

// The box, in A's frame, around where a piece of B goes.
static nd_bounds reach_in_a(const nd_collision_query *query, const nd_shape *piece,
                            nd_quat a_to_piece, nd_vec3 origin) {
    nd_bounds box =
        nd_bounds_grow(nd_shape_bounds(piece, nd_quat_inverse(a_to_piece)), query->margin);
    return nd_bounds_shift(nd_bounds_sweep(box, nd_unrotate(query->pose_a.rotation, query->travel)),
                           origin);
}

// How far the fixed shape's core stays beyond a plane of the moving one, times the normal's length.
ND_INLINE nd_quad clearance_of(const nd_encounter *encounter, nd_quad3 normal, nd_quad3 point) {
    nd_quad low, high;
    nd_convex_spans(encounter->fixed, normal, &low, &high);
    return low - nd_quad3_dot(normal, point) -
           nd_quad_max(nd_quad3_dot(normal, nd_quad3_of(encounter->travel)), nd_quad_of(0));
}

// A quick way to pass over most triangles: the core is at least as far off as its height above the
// triangle and its distance outside any one edge, taken together. Returns the lanes that are left.
ND_INLINE unsigned may_reach(const nd_encounter *encounter, const nd_triangle_batch *batch) {
    float reach = encounter->margin + encounter->fixed->radius;
    nd_quad height = nd_quad_max(clearance_of(encounter, batch->normal, batch->corners[0]),
                                 nd_quad_of(0)),
            room = reach * reach - height * height;
    unsigned lanes = batch->lanes & nd_quad_bits(room >= 0);
    // A shape that has sunk under a slope is lifted by the triangle above it, wherever that faces.
    nd_quad_mask above = nd_quad3_dot(batch->normal, batch->corners[0]) < 0;
    if (lanes == 0) {
        return 0;
    }
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_quad3 outward = nd_triangle_batch_outward(batch, k);
        nd_quad outside = clearance_of(encounter, outward, batch->corners[k]);
        lanes &= ~nd_quad_bits(above & (outside > 0) &
                               (outside * outside > room * nd_quad3_dot(outward, outward)));
    }
    return lanes;
}

static bool visit_triangles(walk *w, const nd_shape *piece, nd_quat a_to_piece, nd_point exact) {
    const nd_shape *surface = w->query->shape_a;
    nd_part_pair *pair = &w->pair;
    pair->surface_to_part = nd_matrix(a_to_piece);
    nd_bounds box = reach_in_a(w->query, piece, a_to_piece, nd_round_point(exact));
    box.high.y +=
        w->query->surge + (surface->kind == ND_SHAPE_HEIGHTFIELD ? w->query->held_depth : 0);
    box = nd_bounds_sweep(box, nd_scale(nd_unrotate(w->query->pose_a.rotation, w->query->held),
                                        w->query->held_depth));
    nd_shape_as_triangle(&w->placed);
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, surface, &pair->surface_to_part, exact, box, NULL);
    while (nd_triangle_batch_next(&batch)) {
        for (unsigned lanes = may_reach(&pair->encounter, &batch); lanes != 0; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            const nd_vec3 corners[3] = {nd_quad3_lane(&batch.corners[0], lane),
                                        nd_quad3_lane(&batch.corners[1], lane),
                                        nd_quad3_lane(&batch.corners[2], lane)};
            pair->triangle = (uint32_t)batch.pack->numbers[lane];
            if (surface->kind == ND_SHAPE_MESH) {
                __builtin_prefetch(&surface->mesh.wings.items[pair->triangle]);
            }
            nd_place_triangle(&w->placed, corners, nd_quad3_lane(&batch.normal, lane));
            if (!w->visit(w->context, pair)) {
                return false;
            }
        }
    }
    return true;
}

static bool visit_convex(walk *w, const nd_shape *of_a, nd_quat rotation, nd_vec3 position) {
    nd_mat3 matrix = nd_matrix(rotation);
    nd_place_convex(&w->placed, &of_a->convex, &matrix, position);
    return w->visit(w->context, &w->pair);
}

// Visits one convex piece of B against all of A.
static bool visit_piece(walk *w, const nd_shape *piece, nd_quat rotation, nd_vec3 offset) {
    const nd_collision_query *query = w->query;
    const nd_shape *a = query->shape_a;
    nd_part_pair *pair = &w->pair;
    pair->center = piece->center;
    pair->to_world = nd_matrix(rotation);
    pair->offset = offset;
    pair->surface = nd_is_surface(a) ? a : NULL;
    pair->encounter.fixed = &piece->convex;
    pair->encounter.moving = &w->placed;
    pair->encounter.travel = nd_apply_transposed(&pair->to_world, nd_negate(query->travel));
    pair->encounter.margin = query->margin;
    pair->encounter.graze = nd_min(GRAZE, piece->inner_radius / 5);

    nd_quat a_to_piece = nd_quat_multiply(nd_quat_inverse(rotation), query->pose_a.rotation);
    nd_point origin = nd_offset(query->pose_b.position, offset);
    if (pair->surface) {
        return visit_triangles(w, piece, a_to_piece, nd_to_local(&query->pose_a, origin));
    }
    nd_vec3 position =
        nd_apply_transposed(&pair->to_world, nd_between(origin, query->pose_a.position));
    if (nd_is_convex(a)) {
        return visit_convex(w, a, a_to_piece, position);
    }
    nd_box_search search;
    nd_box_search_begin(
        &search, &a->compound.tree,
        reach_in_a(query, piece, a_to_piece, nd_round_point(nd_to_local(&query->pose_a, origin))));
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &a->compound.parts[index];
        if (!visit_convex(w, part->shape, nd_quat_multiply(a_to_piece, part->rotation),
                          nd_add(position, nd_rotate(a_to_piece, part->position)))) {
            return false;
        }
    }
    return true;
}

void nd_visit_part_pairs(const nd_collision_query *query, nd_part_visitor *visit, void *context) {
    walk w; // Too large to be worth zeroing.
    w.query = query;
    w.visit = visit;
    w.context = context;
    const nd_shape *b = query->shape_b;
    nd_quat rotation = query->pose_b.rotation;
    if (nd_is_convex(b)) {
        visit_piece(&w, b, rotation, ND_ZERO);
        return;
    }
    // The same search the other way round finds the parts of B that are near A.
    nd_collision_query back = {.pose_a = query->pose_b,
                               .travel = nd_negate(query->travel),
                               .margin = query->margin + query->surge + query->held_depth};
    nd_quat b_to_a = nd_quat_multiply(nd_quat_inverse(query->pose_a.rotation), rotation);
    nd_box_search search;
    nd_box_search_begin(
        &search, &b->compound.tree,
        reach_in_a(&back, query->shape_a, b_to_a,
                   nd_round_point(nd_to_local(&query->pose_b, query->pose_a.position))));
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &b->compound.parts[index];
        if (!visit_piece(&w, part->shape, nd_quat_multiply(rotation, part->rotation),
                         nd_rotate(rotation, part->position))) {
            return;
        }
    }
}
