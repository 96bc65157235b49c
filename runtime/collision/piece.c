// Finding a shape's pieces, and measuring round shapes against them.
#include "piece.h"

#include "separation.h"
#include "triangle_batch.h"

// A dropped ball is brought this near, in metres, and the rest of the way is taken as flat.
#define DROP_PRECISION 1e-5f
#define MOST_ADVANCES 16
// A ball that closes on a piece by less than this for each metre is passing it.
#define PASSING 1e-3f
// A point this near a face's plane is on that face, in metres; and more for each metre of size.
#define ON_FACE 1e-4f
#define ON_FACE_SHARE 1e-6f
// A direction is behind a triangle if it leans back by more than this.
#define BEHIND 2e-3f

// A triangle is passed over only if it is this many metres beyond reach.
#define CULLING_MARGIN 1e-3f

// The lanes of those that the round shape may touch: it is at least as far off as its height above
// a triangle and its distance outside any one edge, taken together.
ND_INLINE unsigned may_touch(const nd_triangle_batch *batch, nd_round round) {
    const nd_quad3 first = nd_quad3_of(round.ends[0]), second = nd_quad3_of(round.ends[1]);
    nd_quad height =
        nd_quad_min(nd_quad3_dot(batch->normal, nd_quad3_sub(first, batch->corners[0])),
                    nd_quad3_dot(batch->normal, nd_quad3_sub(second, batch->corners[0])));
    height = nd_quad_max(height, nd_quad_of(0));
    float reach = round.radius + CULLING_MARGIN;
    nd_quad room = reach * reach - height * height;
    nd_quad_mask beyond = room < 0;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        nd_quad3 outward = nd_triangle_batch_outward(batch, k);
        nd_quad outside =
            nd_quad_min(nd_quad3_dot(outward, nd_quad3_sub(first, batch->corners[k])),
                        nd_quad3_dot(outward, nd_quad3_sub(second, batch->corners[k])));
        beyond |= (outside > 0) & (outside * outside > room * nd_quad3_dot(outward, outward));
    }
    return batch->lanes & ~nd_quad_bits(beyond);
}

static void visit_triangles(const nd_shape *surface, const nd_mat3 *axes, nd_point exact,
                            nd_bounds box, nd_round round, nd_piece_visitor *visit, void *context) {
    nd_piece piece = {0};
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, surface, axes, exact, box);
    while (nd_triangle_batch_next(&batch)) {
        for (unsigned lanes = may_touch(&batch, round); lanes != 0; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            piece.normal = nd_quad3_lane(&batch.normal, lane);
            for (int k = 0; k < 3; k++) {
                piece.corners[k] = nd_quad3_lane(&batch.corners[k], lane);
            }
            visit(context, &piece);
        }
    }
}

void nd_visit_pieces(const nd_shape *shape, const nd_pose *pose, nd_point origin, nd_round round,
                     nd_piece_visitor *visit, void *context) {
    nd_mat3 axes = nd_matrix(pose->rotation);
    nd_point exact = nd_to_local(pose, origin);
    nd_vec3 local = nd_round_point(exact),
            first = nd_add(local, nd_apply_transposed(&axes, round.ends[0])),
            second = nd_add(local, nd_apply_transposed(&axes, round.ends[1]));
    nd_bounds box = nd_bounds_grow(nd_bounds_include((nd_bounds){first, first}, second),
                                   round.radius + 4 * FLT_EPSILON * nd_largest(nd_abs(local)));
    if (!nd_bounds_overlap(box, shape->bounds)) {
        return;
    }
    if (nd_is_surface(shape)) {
        visit_triangles(shape, &axes, exact, box, round, visit, context);
        return;
    }
    if (nd_is_convex(shape)) {
        visit(context, &(nd_piece){&shape->convex, axes, .origin = local});
        return;
    }
    nd_box_search search;
    nd_box_search_begin(&search, &shape->compound.tree, box);
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &shape->compound.parts[index];
        visit(context,
              &(nd_piece){&part->shape->convex,
                          nd_matrix(nd_quat_multiply(pose->rotation, part->rotation)),
                          .origin = nd_unrotate(part->rotation, nd_sub(local, part->position))});
    }
}

static nd_vec3 to_frame(const nd_piece *piece, nd_vec3 point) {
    return nd_add(piece->origin, nd_apply_transposed(&piece->axes, point));
}

static bool is_ball(const nd_round *round) {
    return nd_is_zero(nd_sub(round->ends[0], round->ends[1]));
}

static bool near_convex(const nd_piece *piece, nd_round round, float margin, nd_nearness *near) {
    nd_vec3 ends[2] = {to_frame(piece, round.ends[0]), to_frame(piece, round.ends[1])};
    nd_convex core = {
        .vertices = ends, .vertex_count = is_ball(&round) ? 1 : 2, .radius = round.radius};
    nd_axis axis = nd_find_axis(piece->convex, &core, margin);
    if (axis.gap > margin) {
        return false;
    }
    near->gap = axis.gap;
    near->normal = nd_apply(&piece->axes, axis.normal);
    nd_vec3 on_core = core.vertex_count == 2 && axis.kind == ND_AXIS_POINTS
                          ? nd_apply(&piece->axes, nd_sub(axis.on_b, piece->origin))
                          : round.ends[nd_convex_support(&core, nd_negate(axis.normal))];
    near->point = nd_add_scaled(on_core, near->normal, -(axis.gap + round.radius));
    return true;
}

static bool covers(const nd_piece *triangle, nd_vec3 point) {
    for (int k = 0; k < 3; k++) {
        nd_vec3 start = triangle->corners[k], edge = nd_sub(triangle->corners[(k + 1) % 3], start);
        if (nd_dot(nd_cross(edge, triangle->normal), nd_sub(point, start)) > 0) {
            return false;
        }
    }
    return true;
}

// A core that runs through a triangle is pushed out in front, if its first end or its middle is
// there.
static bool near_triangle(const nd_piece *triangle, nd_round round, float margin,
                          nd_nearness *near) {
    nd_vec3 normal = triangle->normal;
    float first = nd_dot(normal, nd_sub(round.ends[0], triangle->corners[0])),
          second = nd_dot(normal, nd_sub(round.ends[1], triangle->corners[0]));
    float low = nd_min(first, second), high = nd_max(first, second);
    if (low - round.radius > margin || high < 0) {
        return false;
    }
    nd_vec3 lowest = round.ends[second < first];
    nd_vec3 foot = low >= 0 ? nd_add_scaled(lowest, normal, -low)
                            : nd_lerp(lowest, round.ends[second >= first], low / (low - high));
    if (covers(triangle, foot)) {
        *near = (nd_nearness){normal, foot, low - round.radius};
        return first >= 0 || low + high >= 0;
    }
    float least = FLT_MAX;
    nd_vec3 apart = ND_ZERO;
    for (int k = 0; k < 3; k++) {
        nd_vec3 on_edge, on_core;
        nd_nearest_on_segments(triangle->corners[k], triangle->corners[(k + 1) % 3], round.ends[0],
                               round.ends[1], &on_edge, &on_core);
        float squared = nd_distance_squared(on_edge, on_core);
        if (squared < least) {
            least = squared;
            apart = nd_sub(on_core, on_edge);
            near->point = on_edge;
        }
    }
    near->gap = sqrtf(least) - round.radius;
    near->normal = nd_normalize_or(apart, normal);
    return near->gap <= margin && nd_dot(near->normal, normal) > -BEHIND;
}

bool nd_piece_near(const nd_piece *piece, nd_round round, float margin, nd_nearness *near) {
    return piece->convex ? near_convex(piece, round, margin, near)
                         : near_triangle(piece, round, margin, near);
}

// The gap is a convex function of the distance, so Newton's method never passes the landing.
nd_drop nd_piece_drop(const nd_piece *piece, nd_vec3 center, float radius, nd_vec3 up,
                      float *distance, nd_nearness *near) {
    float fallen = 0;
    for (int advances = 0; advances < MOST_ADVANCES; advances++) {
        nd_vec3 at = nd_add_scaled(center, up, -fallen);
        if (!nd_piece_near(piece, (nd_round){{at, at}, radius}, *distance - fallen, near)) {
            return ND_DROP_MISSES;
        }
        if (advances == 0 && near->gap < 0) {
            return ND_DROP_BURIED;
        }
        float closing = nd_dot(near->normal, up);
        if (closing < PASSING || near->gap > closing * (*distance - fallen)) {
            return ND_DROP_MISSES;
        }
        fallen += near->gap / closing;
        if (near->gap < DROP_PRECISION) {
            break;
        }
    }
    *distance = fallen;
    return ND_DROP_LANDS;
}

nd_vec3 nd_piece_flattest(const nd_piece *piece, const nd_nearness *near, nd_vec3 up) {
    const nd_convex *convex = piece->convex;
    if (!convex) {
        return piece->normal;
    }
    nd_vec3 point = to_frame(piece, near->point), sky = nd_apply_transposed(&piece->axes, up);
    float tolerance = ON_FACE + ON_FACE_SHARE * nd_largest(nd_abs(point)), best = -2;
    nd_vec3 flattest = near->normal;
    // A cylinder's caps are its faces.
    const nd_plane caps[2] = {{{0, -1, 0}, -convex->vertices[0].y},
                              {{0, 1, 0}, -convex->vertices[0].y}};
    const nd_plane *planes = convex->girth > 0 ? caps : convex->planes;
    for (int i = 0; i < (convex->girth > 0 ? 2 : convex->face_count); i++) {
        if (nd_dot(planes[i].normal, sky) > best &&
            nd_plane_distance(planes[i], point) > -tolerance) {
            best = nd_dot(planes[i].normal, sky);
            flattest = nd_apply(&piece->axes, planes[i].normal);
        }
    }
    return flattest;
}
