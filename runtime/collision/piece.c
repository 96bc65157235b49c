// Measuring round shapes against a piece.
#include "piece.h"

#include "separation.h"
#include "triangle_edges.h"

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
    nd_edges e = nd_edges_of(triangle->corners);
    if (nd_edges_surround(&e, normal, foot)) {
        *near = (nd_nearness){normal, foot, low - round.radius};
        return first >= 0 || low + high >= 0;
    }
    nd_vec3 on_edge, on_core;
    nd_nearest_on_edges(&e, round.ends[0], round.ends[1], &on_edge, &on_core);
    nd_vec3 apart = nd_sub(on_core, on_edge);
    *near = (nd_nearness){nd_normalize_or(apart, normal), on_edge, nd_length(apart) - round.radius};
    return near->gap <= margin && nd_dot(near->normal, normal) > -BEHIND;
}

bool nd_piece_near(const nd_piece *piece, nd_round round, float margin, nd_nearness *near) {
    return piece->convex ? near_convex(piece, round, margin, near)
                         : near_triangle(piece, round, margin, near);
}

// The gap is a convex function of the distance, so Newton's method never passes the landing.
ND_INLINE nd_drop advance_to_landing(const nd_piece *piece, nd_vec3 center, float radius,
                                     nd_vec3 up, float fallen, float *distance, nd_nearness *near) {
    for (int advances = 0; advances < MOST_ADVANCES; advances++) {
        nd_vec3 at = nd_add_scaled(center, up, -fallen);
        if (!nd_piece_near(piece, (nd_round){{at, at}, radius}, *distance - fallen, near)) {
            return ND_DROP_MISSES;
        }
        if (fallen == 0 && near->gap < 0) {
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

// A ball that is clear above a triangle's plane falls freely as far as that.
nd_drop nd_piece_drop(const nd_piece *piece, nd_vec3 center, float radius, nd_vec3 up,
                      float *distance, nd_nearness *near) {
    nd_vec3 normal = piece->normal;
    float fallen = 0, closing = nd_dot(normal, up),
          gap = nd_dot(normal, nd_sub(center, piece->corners[0])) - radius;
    if (!piece->convex && gap > 0 && closing >= PASSING) {
        fallen = gap / closing;
        if (fallen > *distance) {
            return ND_DROP_MISSES;
        }
        nd_vec3 foot = nd_add_scaled(nd_add_scaled(center, up, -fallen), normal, -radius);
        nd_edges e = nd_edges_of(piece->corners);
        if (nd_edges_surround(&e, normal, foot)) {
            *near = (nd_nearness){normal, foot, 0};
            *distance = fallen;
            return ND_DROP_LANDS;
        }
    }
    return advance_to_landing(piece, center, radius, up, fallen, distance, near);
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
