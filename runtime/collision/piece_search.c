// A surface's triangles are culled four at a time, before any is measured by itself.
#include "piece_search.h"

#include "triangle_batch.h"

// A falling ball's triangles are put in order among this many packs at a time.
#define ORDERED_PACKS 4

// A triangle is passed over only if it is this many metres beyond reach.
#define CULLING_MARGIN 1e-3f
// A fall is foretold only onto a triangle that faces up by more than this cosine.
#define LEAST_CLOSING 0.1f

// The lanes of those that the round shape may touch. A triangle is wholly behind any plane through
// an edge that faces between its front and that edge's outside. Of those planes, the one that faces
// the shape's first end is tried.
ND_INLINE unsigned may_touch(const nd_triangle_batch *batch, nd_round round) {
    const nd_quad3 first = nd_quad3_of(round.ends[0]), second = nd_quad3_of(round.ends[1]);
    const nd_quad zero = nd_quad_of(0);
    nd_quad height = nd_quad_max(
                nd_quad3_dot(batch->normal, nd_quad3_sub(first, batch->corners[0])), zero),
            second_height = nd_quad3_dot(batch->normal, nd_quad3_sub(second, batch->corners[0]));
    float reach = round.radius + CULLING_MARGIN;
    nd_quad_mask beyond = nd_quad_min(height, second_height) > reach;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_quad3 outward = nd_triangle_batch_outward(batch, k);
        nd_quad outside = nd_quad_max(nd_quad3_dot(outward, nd_quad3_sub(first, batch->corners[k])),
                                      zero),
                second_outside = nd_quad3_dot(outward, nd_quad3_sub(second, batch->corners[k])),
                scale = 1 / nd_quad3_dot(outward, outward);
        // The plane's normal is height * normal + outside * scale * outward. These are times its
        // length.
        nd_quad squared = height * height + outside * scale * outside,
                gap =
                    nd_quad_min(squared, height * second_height + outside * scale * second_outside),
                aside = nd_quad_min(outside, second_outside);
        beyond |= (gap > 0) & (gap * gap > reach * reach * squared);
        beyond |= (aside > 0) & (aside * scale * aside > reach * reach);
    }
    return batch->lanes & ~nd_quad_bits(beyond);
}

ND_INLINE void visit_lane(const nd_piece_search *search, const nd_quad3 corners[3],
                          const nd_quad3 *normal, int lane, nd_piece *piece) {
    piece->normal = nd_quad3_lane(normal, lane);
    for (int k = 0; k < 3; k++) {
        piece->corners[k] = nd_quad3_lane(&corners[k], lane);
    }
    search->visit(search->context, piece);
}

// A ball of radius r first comes down on a triangle's plane. If it is then d outside an edge, it
// falls on by the lesser root s of (r - c s)^2 + (d - o s)^2 = r^2, where c and o are the parts of
// `up` along the normal and out of the edge. That root is at least d^2 / 2 (r c + d o).
// Returns how far it falls at least before it meets each, or FLT_MAX.
ND_INLINE nd_quad least_falls(const nd_triangle_batch *batch, const nd_piece_search *search) {
    const nd_quad zero = nd_quad_of(0), never = nd_quad_of(FLT_MAX);
    const nd_quad3 up = nd_quad3_of(search->up), start = nd_quad3_of(search->round.ends[0]);
    float r = search->round.radius + CULLING_MARGIN;
    nd_quad c = nd_quad3_dot(batch->normal, up),
            gap = nd_quad3_dot(batch->normal, nd_quad3_sub(start, batch->corners[0])) - r;
    nd_quad_mask clear = (gap > 0) & (c > LEAST_CLOSING), passes = {0};
    nd_quad first = gap / nd_quad_max(c, nd_quad_of(LEAST_CLOSING)), more = zero;
    nd_quad3 center = nd_quad3_add_scaled(start, up, -first);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        // `d` and `o` are times the edge's length, and `half` is times its square.
        nd_quad3 outward = nd_triangle_batch_outward(batch, k);
        nd_quad squared = nd_quad3_dot(outward, outward), o = nd_quad3_dot(outward, up),
                d = nd_quad_max(nd_quad3_dot(outward, nd_quad3_sub(center, batch->corners[k])),
                                zero),
                half = r * c * squared + d * o;
        passes |= (half < 0) | (half * half < (c * c * squared + o * o) * d * d);
        more = nd_quad_max(d * d / (half + half), more);
    }
    unsigned lanes = batch->lanes & ~nd_quad_bits(clear & passes);
    if (lanes & ~nd_quad_bits(clear)) {
        lanes &= may_touch(batch, search->round);
    }
    return nd_quad_select((((nd_quad_mask){1, 2, 4, 8}) & (int)lanes) != 0,
                          nd_quad_select(clear, first + more, zero), never);
}

typedef struct ordered_pack {
    nd_quad3 corners[3], normal;
    nd_quad falls;
} ordered_pack;

static void visit_in_order(const nd_piece_search *search, ordered_pack *packs, int count,
                           nd_piece *piece) {
    for (;;) {
        nd_quad lowest = nd_quad_of(FLT_MAX);
        for (int i = 0; i < count; i++) {
            lowest = nd_quad_min(lowest, packs[i].falls);
        }
        float least = nd_min(nd_min(lowest[0], lowest[1]), nd_min(lowest[2], lowest[3]));
        unsigned found = 0;
        for (int i = 0; i < count; i++) {
            found |= nd_quad_bits(packs[i].falls == least) << 4 * i;
        }
        if (!(least <= *search->fall) || least == FLT_MAX) {
            return;
        }
        ordered_pack *pack = &packs[__builtin_ctz(found) / 4];
        int lane = __builtin_ctz(found) % 4;
        pack->falls[lane] = FLT_MAX;
        visit_lane(search, pack->corners, &pack->normal, lane, piece);
    }
}

static void visit_triangles(const nd_shape *surface, const nd_mat3 *axes, nd_point exact,
                            nd_bounds box, const nd_piece_search *search) {
    nd_piece piece = {0};
    ordered_pack packs[ORDERED_PACKS];
    int count = 0;
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, surface, axes, exact, box, search->memo);
    while (nd_triangle_batch_next(&batch)) {
        if (!search->fall) {
            for (unsigned lanes = may_touch(&batch, search->round); lanes != 0;
                 lanes &= lanes - 1) {
                visit_lane(search, batch.corners, &batch.normal, __builtin_ctz(lanes), &piece);
            }
            continue;
        }
        packs[count] = (ordered_pack){{batch.corners[0], batch.corners[1], batch.corners[2]},
                                      batch.normal,
                                      least_falls(&batch, search)};
        if (++count == ORDERED_PACKS) {
            visit_in_order(search, packs, count, &piece);
            count = 0;
        }
    }
    if (count > 0) {
        visit_in_order(search, packs, count, &piece);
    }
}

void nd_visit_pieces(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                     const nd_piece_search *search) {
    nd_round round = search->round;
    bool turned = !nd_is_unturned(pose->rotation);
    nd_mat3 axes = turned ? nd_matrix(pose->rotation) : nd_matrix(ND_IDENTITY);
    nd_point exact = nd_to_local(pose, origin);
    nd_vec3 local = nd_round_point(exact),
            first =
                nd_add(local, turned ? nd_apply_transposed(&axes, round.ends[0]) : round.ends[0]),
            second =
                nd_add(local, turned ? nd_apply_transposed(&axes, round.ends[1]) : round.ends[1]);
    nd_bounds box = nd_bounds_grow(nd_bounds_include((nd_bounds){first, first}, second),
                                   round.radius + 4 * FLT_EPSILON * nd_largest(nd_abs(local)));
    if (!nd_bounds_overlap(box, shape->bounds)) {
        return;
    }
    if (nd_is_surface(shape)) {
        visit_triangles(shape, turned ? &axes : NULL, exact, box, search);
        return;
    }
    if (nd_is_convex(shape)) {
        search->visit(search->context, &(nd_piece){&shape->convex, axes, .origin = local});
        return;
    }
    nd_box_search parts;
    nd_box_search_begin(&parts, &shape->compound.tree, box);
    for (uint32_t index; nd_box_search_next(&parts, &index);) {
        const nd_part *part = &shape->compound.parts[index];
        search->visit(
            search->context,
            &(nd_piece){&part->shape->convex,
                        nd_matrix(nd_quat_multiply(pose->rotation, part->rotation)),
                        .origin = nd_unrotate(part->rotation, nd_sub(local, part->position))});
    }
}
