// Searches a shape for subshapes near a capsule. Triangles are culled four at a time, so that few
// reach the visitor.
#include "subshape_search.h"

#include "triangle_batch.h"

// For a sphere cast, triangles are sorted by distance in groups of this many packs.
#define SORTED_PACKS 4

// A triangle is culled only if it is out of reach by this, in metres, which allows for rounding.
#define CULLING_MARGIN 1e-3f
// A cast's distance is estimated only for a triangle whose normal is within this cosine (about
// 84 degrees) of `up`. The estimate divides by that cosine.
#define MIN_UP_COSINE 0.1f

// Returns a bit for each triangle that the capsule may touch.
//
// Take any plane through an edge of a triangle, with a normal between the triangle's own and the
// edge's outward normal. The whole triangle is behind that plane, so a capsule that is clear in
// front of it misses. For each edge, this tries the plane that faces the capsule's first end.
ND_INLINE unsigned may_touch(const nd_triangle_batch *batch, nd_capsule capsule) {
    const nd_vec3x4 first = nd_vec3x4_of(capsule.ends[0]), second = nd_vec3x4_of(capsule.ends[1]);
    const nd_float4 zero = nd_float4_of(0);
    nd_float4 height = nd_float4_max(
                  nd_vec3x4_dot(batch->normal, nd_vec3x4_sub(first, batch->corners[0])), zero),
              second_height =
                  nd_vec3x4_dot(batch->normal, nd_vec3x4_sub(second, batch->corners[0]));
    float reach = capsule.radius + CULLING_MARGIN;
    nd_mask4 culled = nd_float4_min(height, second_height) > reach;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_vec3x4 outward = nd_triangle_batch_outward(batch, k);
        nd_float4 outside = nd_float4_max(
                      nd_vec3x4_dot(outward, nd_vec3x4_sub(first, batch->corners[k])), zero),
                  second_outside = nd_vec3x4_dot(outward, nd_vec3x4_sub(second, batch->corners[k])),
                  scale = 1 / nd_vec3x4_dot(outward, outward);
        // The plane's normal is height * normal + outside * scale * outward. `squared` is the
        // square of that vector's length, and `gap` is scaled by the length.
        nd_float4 squared = height * height + outside * scale * outside,
                  gap = nd_float4_min(squared,
                                      height * second_height + outside * scale * second_outside),
                  edge_gap = nd_float4_min(outside, second_outside);
        culled |= (gap > 0) & (gap * gap > reach * reach * squared);
        culled |= (edge_gap > 0) & (edge_gap * scale * edge_gap > reach * reach);
    }
    return batch->lanes & ~nd_mask4_bits(culled);
}

// Passes the triangle in one lane to the search's visitor.
ND_INLINE void visit_lane(const nd_subshape_search *search, const nd_vec3x4 corners[3],
                          const nd_vec3x4 *normal, nd_mask4 indices, int lane,
                          nd_subshape *subshape) {
    subshape->index = (uint32_t)indices[lane];
    subshape->normal = nd_vec3x4_lane(normal, lane);
    for (int k = 0; k < 3; k++) {
        subshape->corners[k] = nd_vec3x4_lane(&corners[k], lane);
    }
    search->visit(search->context, subshape);
}

// Returns a lower bound on how far the sphere moves before it hits each triangle, or FLT_MAX if it
// misses.
//
// A sphere of radius r first reaches the triangle's plane. If its centre is then a distance d
// outside an edge, it moves on by the smaller root s of (r - c s)^2 + (d - o s)^2 = r^2, where c
// and o are the components of `up` along the normal and out of the edge. That root is at least
// d^2 / (2 (r c + d o)).
ND_INLINE nd_float4 min_drop_distances(const nd_triangle_batch *batch,
                                       const nd_subshape_search *search) {
    const nd_float4 zero = nd_float4_of(0), never = nd_float4_of(FLT_MAX);
    const nd_vec3x4 up = nd_vec3x4_of(search->up), start = nd_vec3x4_of(search->capsule.ends[0]);
    float r = search->capsule.radius + CULLING_MARGIN;
    nd_float4 c = nd_vec3x4_dot(batch->normal, up),
              gap = nd_vec3x4_dot(batch->normal, nd_vec3x4_sub(start, batch->corners[0])) - r;
    nd_mask4 above_plane = (gap > 0) & (c > MIN_UP_COSINE), misses = {0};
    nd_float4 to_plane = gap / nd_float4_max(c, nd_float4_of(MIN_UP_COSINE)), past_plane = zero;
    nd_vec3x4 center = nd_vec3x4_add_scaled(start, up, -to_plane);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        // `d` and `o` are scaled by the edge's length, and `half`, which is r c + d o, by its
        // square.
        nd_vec3x4 outward = nd_triangle_batch_outward(batch, k);
        nd_float4 edge_squared = nd_vec3x4_dot(outward, outward), o = nd_vec3x4_dot(outward, up),
                  d = nd_float4_max(
                      nd_vec3x4_dot(outward, nd_vec3x4_sub(center, batch->corners[k])), zero),
                  half = r * c * edge_squared + d * o;
        misses |= (half < 0) | (half * half < (c * c * edge_squared + o * o) * d * d);
        past_plane = nd_float4_max(d * d / (half + half), past_plane);
    }
    unsigned lanes = batch->lanes & ~nd_mask4_bits(above_plane & misses);
    if (lanes & ~nd_mask4_bits(above_plane)) {
        lanes &= may_touch(batch, search->capsule);
    }
    return nd_float4_select((((nd_mask4){1, 2, 4, 8}) & (int)lanes) != 0,
                            nd_float4_select(above_plane, to_plane + past_plane, zero), never);
}

// Visits the packs' triangles, nearest first, until the rest are all beyond the cast's distance.
static void visit_in_order(const nd_subshape_search *search, nd_ranked_pack *packs, int count,
                           nd_subshape *subshape) {
    int lane;
    float distance;
    for (const nd_ranked_pack *pack;
         (pack = nd_take_lowest(packs, count, *search->drop_distance, &lane, &distance));) {
        visit_lane(search, pack->corners, &pack->normal, pack->indices, lane, subshape);
    }
}

// Visits the triangles in `box`. `axes` rotates the shape's space into world axes, or is NULL.
static void visit_triangles(const nd_shape *shape, const nd_mat3 *axes, nd_point local_origin,
                            nd_bounds box, const nd_subshape_search *search) {
    nd_subshape subshape = {0};
    nd_ranked_pack packs[SORTED_PACKS];
    int count = 0;
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, shape, axes, local_origin, box, search->cache);
    while (nd_triangle_batch_next(&batch)) {
        if (!search->drop_distance) {
            for (unsigned lanes = may_touch(&batch, search->capsule); lanes != 0;
                 lanes &= lanes - 1) {
                visit_lane(search, batch.corners, &batch.normal, batch.pack->indices,
                           __builtin_ctz(lanes), &subshape);
            }
            continue;
        }
        packs[count] = (nd_ranked_pack){{batch.corners[0], batch.corners[1], batch.corners[2]},
                                        batch.normal,
                                        min_drop_distances(&batch, search),
                                        batch.pack->indices};
        if (++count == SORTED_PACKS) {
            visit_in_order(search, packs, count, &subshape);
            count = 0;
        }
    }
    if (count > 0) {
        visit_in_order(search, packs, count, &subshape);
    }
}

void nd_visit_subshapes(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                        const nd_subshape_search *search) {
    nd_capsule capsule = search->capsule;
    bool rotated = !nd_quat_is_identity(pose->rotation);
    nd_mat3 axes = rotated ? nd_matrix(pose->rotation) : nd_matrix(ND_IDENTITY);
    nd_point local_origin = nd_to_local(pose, origin);
    nd_vec3 local = nd_to_vec3(local_origin),
            first = nd_add(local,
                           rotated ? nd_apply_transposed(&axes, capsule.ends[0]) : capsule.ends[0]),
            second = nd_add(local, rotated ? nd_apply_transposed(&axes, capsule.ends[1])
                                           : capsule.ends[1]);
    nd_bounds box =
        nd_bounds_grow(nd_bounds_include((nd_bounds){first, first}, second),
                       capsule.radius + 4 * FLT_EPSILON * nd_max_component(nd_abs(local)));
    if (!nd_bounds_overlap(box, shape->bounds)) {
        return;
    }
    if (nd_is_triangle_shape(shape)) {
        visit_triangles(shape, rotated ? &axes : NULL, local_origin, box, search);
        return;
    }
    if (nd_is_convex(shape)) {
        search->visit(search->context, &(nd_subshape){&shape->convex, axes, .origin = local});
        return;
    }
    nd_box_search parts;
    nd_box_search_begin(&parts, &shape->compound.tree, box);
    for (uint32_t index; nd_box_search_next(&parts, &index);) {
        const nd_part *part = &shape->compound.parts[index];
        search->visit(
            search->context,
            &(nd_subshape){&part->shape->convex,
                           nd_matrix(nd_quat_multiply(pose->rotation, part->rotation)),
                           .origin = nd_unrotate(part->rotation, nd_sub(local, part->position)),
                           .index = index});
    }
}
