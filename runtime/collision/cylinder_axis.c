// A cylinder has no finite list of axes, but each pair of features has a best one: a cap, side or
// rim against a face, edge, vertex or another of those three. They are tried cheapest first.
//
// Each such axis comes with a witness: the point of one shape that is lowest along it. The axis is
// confirmed if that point, moved back by the gap, is on the other shape too. For shapes that are
// apart, no axis is then better. GJK takes over in the rare case that the best is not confirmed.
#include "cylinder_axis.h"

#include "edge_axis.h"
#include "gjk.h"
#include "rim.h"

// An axis replaces an earlier one only if its gap is wider by this, in metres, so that rounding
// does not tilt the normal of a face, a cap or a side.
#define PREFERENCE (ND_AXIS_PREFERENCE / 10)
// A witness may miss by this many metres, plus this fraction of any overlap.
#define WITNESS_TOLERANCE 4e-5f
#define WITNESS_FRACTION 0.01f
// Limits Newton's steps between two rims.
#define MAX_RIM_STEPS 12

typedef struct cylinder {
    nd_vec3 center, axis; // The axis is a unit vector.
    float half_height, radius;
} cylinder;

typedef struct search {
    nd_axis best;        // Its points are those of the best confirmed axis.
    float confirmed_gap; // The gap of that axis, or -FLT_MAX.
} search;

ND_INLINE cylinder cylinder_of(const nd_convex *convex) {
    nd_vec3 half = nd_scale(nd_sub(convex->vertices[1], convex->vertices[0]), 0.5f);
    float length = nd_length(half);
    return (cylinder){nd_add(convex->vertices[0], half), nd_scale(half, 1 / length), length,
                      convex->cylinder_radius};
}

// Puts `even` in lanes 0 and 2, and `odd` in the others.
ND_INLINE nd_cylinder4 in_lanes(const cylinder *even, const cylinder *odd) {
    return (nd_cylinder4){
        nd_vec3x4_gather(even->center, odd->center, even->center, odd->center),
        nd_vec3x4_gather(even->axis, odd->axis, even->axis, odd->axis),
        {even->half_height, odd->half_height, even->half_height, odd->half_height},
        {even->radius, odd->radius, even->radius, odd->radius}};
}

// How far a point is outside a cylinder's caps or its side, whichever is more. Negative inside.
ND_INLINE float excess(const cylinder *c, nd_vec3 point) {
    nd_vec3 offset = nd_sub(point, c->center);
    return nd_max(fabsf(nd_dot(offset, c->axis)) - c->half_height,
                  nd_length(nd_cross(offset, c->axis)) - c->radius);
}

// How far each cylinder reaches from its centre along a unit vector.
ND_INLINE nd_float4 extent(const nd_cylinder4 *c, nd_vec3x4 direction) {
    nd_vec3x4 across = nd_vec3x4_cross(direction, c->axis);
    return c->half_height * nd_float4_abs(nd_vec3x4_dot(direction, c->axis)) +
           c->radius * nd_float4_sqrt(nd_vec3x4_dot(across, across));
}

ND_INLINE float tolerance_for(float gap) {
    return WITNESS_TOLERANCE + WITNESS_FRACTION * nd_max(-gap, 0);
}

// Whether an axis with this gap could be the best, so that it is worth finding its witness.
ND_INLINE bool is_contender(const search *s, float gap) {
    return gap > s->best.gap - PREFERENCE;
}

ND_INLINE bool is_confirmed(const search *s) {
    return is_contender(s, s->confirmed_gap);
}

ND_INLINE void offer_axis(search *s, nd_vec3 normal, float gap) {
    if (gap > s->best.gap + PREFERENCE) {
        s->best.normal = normal;
        s->best.gap = gap;
        s->best.kind = ND_AXIS_POINTS;
    }
}

// Offers an axis from A to B with its witness, which is a point of the shape that is not `c`.
ND_INLINE void offer(search *s, nd_vec3 normal, float gap, const cylinder *c, bool c_is_a,
                     nd_vec3 witness) {
    offer_axis(s, normal, gap);
    nd_vec3 on_c = nd_add_scaled(witness, normal, c_is_a ? -gap : gap);
    if (gap > s->confirmed_gap && excess(c, on_c) < tolerance_for(gap)) {
        s->confirmed_gap = gap;
        s->best.on_a = c_is_a ? on_c : witness;
        s->best.on_b = c_is_a ? witness : on_c;
    }
}

// Finds the nearest points of a segment and of the line down a cylinder's side at `radial`, once
// that line has been moved by `shift`. Both are given without the shift.
static void nearest_to_side(const cylinder *c, nd_vec3 radial, nd_vec3 shift, nd_vec3 start,
                            nd_vec3 end, nd_vec3 *on_side, nd_vec3 *on_segment) {
    nd_vec3 middle = nd_add(nd_add_scaled(c->center, radial, c->radius), shift);
    nd_nearest_on_segments(nd_add_scaled(middle, c->axis, -c->half_height),
                           nd_add_scaled(middle, c->axis, c->half_height), start, end, on_side,
                           on_segment);
    *on_side = nd_sub(*on_side, shift);
}

// Whether the search of two cylinders can stop. Where they overlap, a confirmed axis may only be
// better than those near it. But none beats the depth of a point of one inside the other.
static bool is_settled(const search *s, const cylinder c[2]) {
    return is_confirmed(s) && (s->best.gap > -ND_AXIS_PREFERENCE ||
                               nd_min(excess(&c[0], s->best.on_b), excess(&c[1], s->best.on_a)) <
                                   s->best.gap + ND_AXIS_PREFERENCE);
}

// Tries the axes between two rims, starting from the rims' points nearest to four guesses.
static void try_rims(search *s, const cylinder c[2], nd_vec3x4 guesses) {
    nd_cylinder4 a = in_lanes(&c[0], &c[0]), b = in_lanes(&c[1], &c[1]);
    nd_rim_point on_a = nd_nearest_rim_point(&a, guesses), on_b = nd_nearest_rim_point(&b, guesses);
    for (unsigned step = 0, seen = 0; step < MAX_RIM_STEPS && seen != 15; step++) {
        unsigned arrived = nd_approach_on_rims(&on_a, &on_b);
        if ((arrived & ~seen) == 0) {
            continue;
        }
        seen |= arrived;
        nd_vec3x4 normals = nd_rims_normal(&on_a, &on_b), witnesses = nd_rim_position(&on_b);
        nd_float4 gaps = nd_vec3x4_dot(normals, nd_vec3x4_sub(b.center, a.center)) -
                         extent(&a, normals) - extent(&b, normals);
        int lane = nd_float4_largest_lane(gaps);
        offer(s, nd_vec3x4_lane(&normals, lane), gaps[lane], &c[0], true,
              nd_vec3x4_lane(&witnesses, lane));
        if (is_confirmed(s) && is_contender(s, gaps[lane])) {
            return;
        }
    }
}

// In the lanes here, 0 is for a feature of A against all of B, and 1 is the reverse.
static void search_cylinders(search *s, const nd_convex *a, const nd_convex *b, float max_gap) {
    const cylinder c[2] = {cylinder_of(a), cylinder_of(b)};
    const nd_cylinder4 own = in_lanes(&c[0], &c[1]), other = in_lanes(&c[1], &c[0]);
    const nd_float4 a_to_b = {1, -1, 1, -1};
    nd_vec3x4 offset = nd_vec3x4_sub(other.center, own.center);
    nd_float4 height = nd_vec3x4_dot(offset, own.axis);
    nd_vec3x4 caps = nd_vec3x4_scale(own.axis, nd_float4_times_sign(a_to_b, height));
    nd_float4 cap_gaps = nd_float4_abs(height) - own.half_height - extent(&other, own.axis);
    nd_vec3 guesses[4];
    for (int i = 0; i < 2; i++) {
        nd_vec3 normal = nd_vec3x4_lane(&caps, i);
        guesses[i] = nd_support_point(i ? a : b, i ? normal : nd_negate(normal));
        offer(s, normal, cap_gaps[i], &c[i], i == 0, guesses[i]);
    }
    if (s->best.gap > max_gap || is_settled(s, c)) {
        return;
    }
    // The other's side is its axis with a radius.
    nd_line_axes sides = nd_find_line_axes(&own, other.center, other.axis);
    for (int i = 0; i < 2; i++) {
        nd_vec3 normal = nd_vec3x4_lane(&sides.normal, i), on_axis;
        const nd_vec3 *ends = (i ? a : b)->vertices;
        nearest_to_side(&c[i], nd_vec3x4_lane(&sides.radial, i), nd_scale(normal, sides.gap[i]),
                        ends[0], ends[1], &guesses[2 + i], &on_axis);
        offer(s, nd_scale(normal, a_to_b[i]), sides.gap[i] - c[1 - i].radius, &c[1 - i], i == 1,
              guesses[2 + i]);
    }
    if (s->best.gap <= max_gap && !is_settled(s, c)) {
        try_rims(s, c, nd_vec3x4_gather(guesses[0], guesses[1], guesses[2], guesses[3]));
    }
}

// In the functions from here on, B is the cylinder and A is not.

static void try_caps(search *s, const nd_convex *a, const cylinder *b) {
    nd_vec3 up = b->axis, down = nd_negate(up);
    float middle = nd_dot(b->center, up), below = middle - nd_support_distance(a, up),
          above = -nd_support_distance(a, down) - middle,
          gap = nd_max(below, above) - b->half_height;
    if (is_contender(s, gap)) {
        nd_vec3 normal = below > above ? up : down;
        offer(s, normal, gap, b, false, a->vertices[nd_support_index(a, normal)]);
    }
}

// Tries the axis from the vertex that is nearest to the cylinder, to its side or a rim.
static void try_vertices(search *s, const nd_convex *a, const cylinder *b) {
    const nd_vec3 *v = a->vertices;
    const int count = a->vertex_count;
    const nd_float4 zero = {0};
    nd_maximum nearest = ND_NO_MAXIMUM;
    for (int i = 0; i < count; i += 4) {
        int first = count < 4 ? 0 : nd_pack_start(i, count);
        nd_vec3x4 offsets = nd_vec3x4_sub(
                      count < 4 ? nd_vec3x4_gather(v[0], v[count > 1], v[count - 1], v[0])
                                : nd_vec3x4_load(v + first),
                      nd_vec3x4_of(b->center)),
                  across = nd_vec3x4_cross(offsets, nd_vec3x4_of(b->axis));
        nd_float4 past_side = nd_float4_sqrt(nd_vec3x4_dot(across, across)) - b->radius,
                  past_cap = nd_float4_max(
                      nd_float4_abs(nd_vec3x4_dot(offsets, nd_vec3x4_of(b->axis))) - b->half_height,
                      zero);
        // The squared distance, or a negative number for a vertex that has sunk into the side.
        nd_float4 score = nd_float4_select((past_cap > 0) & (past_side < 0), zero,
                                           past_side * nd_float4_abs(past_side)) +
                          past_cap * past_cap;
        nd_maximum_add(&nearest, -score, first);
    }
    nd_vec3 vertex = v[nd_maximum_index(nearest)], offset = nd_sub(b->center, vertex),
            normal = nd_normalize_or(nd_cross(nd_cross(b->axis, offset), b->axis),
                                     nd_perpendicular(b->axis));
    float height = nd_dot(offset, b->axis), past_cap = fabsf(height) - b->half_height,
          past_side = nd_dot(offset, normal) - b->radius, gap = past_side;
    if (past_cap > 0 && past_side > 0) {
        gap = sqrtf(past_cap * past_cap + past_side * past_side);
        normal = nd_add_scaled(nd_scale(normal, past_side / gap), b->axis,
                               copysignf(past_cap, height) / gap);
    }
    gap -= nd_support_distance(a, normal) - nd_dot(vertex, normal);
    offer(s, normal, gap, b, false, vertex);
}

// Tries four edges. An edge's axis counts only if neither of its faces rises above it.
static void try_edge_pack(search *s, const nd_vec3 *v, const nd_edge *const e[4],
                          const cylinder *b) {
    nd_vec3x4 ends[2], opposites[2];
    for (int k = 0; k < 2; k++) {
        ends[k] = nd_vec3x4_gather(v[e[0]->ends[k]], v[e[1]->ends[k]], v[e[2]->ends[k]],
                                   v[e[3]->ends[k]]);
        opposites[k] =
            nd_vec3x4_gather(v[e[0]->opposite_vertices[k]], v[e[1]->opposite_vertices[k]],
                             v[e[2]->opposite_vertices[k]], v[e[3]->opposite_vertices[k]]);
    }
    nd_cylinder4 lanes = in_lanes(b, b);
    nd_line_axes axes =
        nd_find_line_axes(&lanes, ends[0], nd_vec3x4_normalize(nd_vec3x4_sub(ends[1], ends[0])));
    nd_float4 rise =
        nd_float4_max(nd_vec3x4_dot(axes.normal, nd_vec3x4_sub(ends[0], opposites[0])),
                      nd_vec3x4_dot(axes.normal, nd_vec3x4_sub(ends[0], opposites[1])));
    nd_float4 gaps = axes.gap - nd_float4_max(rise, nd_float4_of(0));
    for (unsigned left = nd_mask4_bits((rise < PREFERENCE) & (gaps > s->best.gap - PREFERENCE));
         left != 0; left &= left - 1) {
        int lane = __builtin_ctz(left);
        if (lane > 0 && e[lane] == e[lane - 1]) {
            break;
        }
        nd_vec3 outward = nd_vec3x4_lane(&axes.normal, lane), on_side, on_edge;
        nearest_to_side(b, nd_vec3x4_lane(&axes.radial, lane), nd_scale(outward, gaps[lane]),
                        v[e[lane]->ends[0]], v[e[lane]->ends[1]], &on_side, &on_edge);
        offer(s, nd_negate(outward), gaps[lane], b, false, on_edge);
    }
}

// `lowest` is the cylinder's lowest point over A's best face, if A has faces.
static void try_edges(search *s, const nd_convex *a, const cylinder *b, nd_vec3 lowest) {
    static const nd_edge segment = {.ends = {0, 1}};
    const nd_edge *e = a->edges;
    if (a->vertex_count == 2) {
        try_edge_pack(s, a->vertices, (const nd_edge *[]){&segment, &segment, &segment, &segment},
                      b);
    } else if (a->vertex_count == 3) {
        try_edge_pack(s, a->vertices, (const nd_edge *[]){e, e + 1, e + 2, e + 2}, b);
    } else if (a->vertex_count > 3) {
        nd_edge_list list;
        nd_list_edges(&list, a, &(nd_probes){{lowest, b->center}, 2}, s->best.gap - 2 * PREFERENCE);
        for (const uint16_t *i = list.edges; i < list.edges + list.count; i += 4) {
            try_edge_pack(s, a->vertices,
                          (const nd_edge *[]){e + i[0], e + i[1], e + i[2], e + i[3]}, b);
        }
    }
}

static void search_features(search *s, const nd_convex *a, const nd_convex *b, float max_gap) {
    nd_vec3 lowest = ND_ZERO;
    if (a->face_count > 0) {
        s->best = nd_best_face(a, b);
        if (s->best.gap > max_gap) {
            return;
        }
        lowest = nd_support_point(b, nd_negate(s->best.normal));
        if (nd_is_over_face(a, s->best.face, lowest)) {
            s->confirmed_gap = s->best.gap;
            s->best.on_a = nd_add_scaled(lowest, s->best.normal, -s->best.gap);
            s->best.on_b = lowest;
            if (s->best.gap > -ND_AXIS_PREFERENCE || nd_face_is_best(a, &s->best, lowest)) {
                return;
            }
        }
    }
    const cylinder c = cylinder_of(b);
    try_caps(s, a, &c);
    if (s->best.gap <= max_gap && !(s->best.gap > 0 && is_confirmed(s))) {
        try_edges(s, a, &c, lowest);
    }
    if (s->best.gap <= max_gap && !(s->best.gap > 0 && is_confirmed(s))) {
        try_vertices(s, a, &c);
    }
}

nd_axis nd_axis_with_cylinder(const nd_convex *a, const nd_convex *b, float max_gap) {
    search s = {{.gap = -FLT_MAX, .kind = ND_AXIS_POINTS}, -FLT_MAX};
    if (a->cylinder_radius == 0) {
        search_features(&s, a, b, max_gap);
    } else if (b->cylinder_radius == 0) {
        search_features(&s, b, a, max_gap);
        s.best = nd_reverse_axis(s.best);
    } else {
        search_cylinders(&s, a, b, max_gap);
    }
    if (s.best.gap <= max_gap && !is_confirmed(&s)) {
        nd_gjk_result found = nd_gjk_refine_axis(a, b, s.best.normal);
        offer_axis(&s, found.normal, found.gap);
        s.best.on_a = found.on_a;
        s.best.on_b = found.on_b;
    }
    return s.best;
}
