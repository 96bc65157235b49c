// Shape casts and distance queries, as the best result over all pairs of subshapes.
#include "sweep.h"

#include "collide.h"
#include "seam.h"
#include "time_of_impact.h"
#include "triangle_contact.h"

// A long sweep is split into stages of up to this many metres, or the moving shape's diameter if
// that is more. It then searches a series of small boxes and not one huge box, and its coordinates
// stay small enough to be precise.
#define STAGE_LENGTH 4.0f
// Limits the work of a very long sweep, whose stages get longer instead.
#define MAX_STAGES 4096

typedef struct search {
    const nd_collision_query *query;
    float depth;
    bool found;
    nd_shape_hit best;
} search;

// Whether the pair has met at an internal edge or a seam. If so, sets `*normal` to that of the
// surface there.
static bool meets_hidden_edge(const search *s, const nd_subshape_pair *pair, nd_vec3 *normal) {
    nd_subshape_pair at_rest = *pair;
    at_rest.convexes.travel = ND_ZERO;
    at_rest.convexes.margin = nd_max(pair->convexes.axis.gap, 0) + ND_TOUCHING_DEPTH;
    bool internal = pair->triangle_shape && nd_is_internal_feature(pair);
    if (internal) {
        *normal = pair->convexes.moving->planes[nd_is_behind_triangle(pair)].normal;
    }
    if (!nd_may_have_seam(s->query, pair)) {
        return internal;
    }
    // The seam is looked for around B's pose at the impact.
    nd_collision_query advanced = *s->query;
    advanced.pose_b.position =
        nd_offset(advanced.pose_b.position, nd_scale(advanced.travel, pair->convexes.time));
    nd_contact_patch patch;
    nd_find_speculative_points(&at_rest.convexes, &patch);
    // An internal edge stands for its triangle's face, which may be the buried side of a piece.
    if (internal) {
        nd_patch_reverse(&patch);
        patch.normal = *normal;
        for (int i = 0; i < patch.count; i++) {
            patch.points[i].gap = 0;
        }
    }
    nd_vec3 original = patch.normal;
    if (!nd_smooth_seam(&advanced, &at_rest, &patch) &&
        nd_is_zero(nd_sub(patch.normal, original))) {
        return internal;
    }
    *normal = patch.normal;
    return true;
}

// Whether the travel goes into a surface with this normal.
static bool moves_into(const nd_moving_pair *convexes, nd_vec3 normal) {
    return nd_dot(normal, convexes->travel) > ND_MIN_HIT_SLOPE * nd_length(convexes->travel);
}

// Whether the rest of the travel takes shapes that have met from touching to overlapping. It does
// not if B only brushes the near side of a gentle hill as it goes over the top.
static bool sinks_in(nd_moving_pair convexes, float depth) {
    convexes.travel = nd_scale(convexes.travel, 1 - convexes.time);
    bool sinks = nd_advance_to_impact(&convexes, depth + ND_TOUCHING_DEPTH, 1);
    nd_translate_convex(convexes.moving, nd_scale(convexes.travel, -convexes.time));
    return sinks;
}

// Whether B only touches the plane of a triangle, and does not move into it.
static bool skims_triangle(const nd_subshape_pair *pair) {
    const nd_moving_pair *convexes = &pair->convexes;
    nd_vec3 normal = convexes->moving->planes[0].normal;
    return !moves_into(convexes, normal) &&
           nd_gap_along(&convexes->moving->convex, convexes->fixed, normal) -
                   convexes->fixed->radius >
               -ND_TOUCHING_DEPTH;
}

// Stores the pair's current result, in world space, as the best so far.
static void record_hit(search *s, nd_subshape_pair *pair, nd_vec3 normal) {
    nd_moving_pair *convexes = &pair->convexes;
    nd_vec3 point = nd_add(pair->offset, nd_apply(&pair->to_world, nd_find_impact_point(convexes)));
    s->found = true;
    s->best = (nd_shape_hit){convexes->time, convexes->axis.gap, nd_apply(&pair->to_world, normal),
                             nd_offset(s->query->pose_b.position,
                                       nd_add_scaled(point, s->query->travel, convexes->time)),
                             nd_subshape_of_a(pair)};
}

static bool sweep_pair(void *context, nd_subshape_pair *pair) {
    search *s = context;
    nd_moving_pair *convexes = &pair->convexes;
    if (nd_is_behind_triangle(pair) ||
        (s->depth == 0 && pair->triangle_shape && skims_triangle(pair)) ||
        !nd_advance_to_impact(convexes, s->depth, s->found ? s->best.time : 1) ||
        (s->found && convexes->time >= s->best.time && convexes->axis.gap >= s->best.gap)) {
        return true;
    }
    nd_vec3 normal = nd_normal_into_fixed(convexes);
    if (!meets_hidden_edge(s, pair, &normal) ||
        convexes->axis.gap + s->depth < -ND_TOUCHING_DEPTH ||
        (moves_into(convexes, normal) && sinks_in(*convexes, s->depth))) {
        record_hit(s, pair, normal);
    }
    return true;
}

bool nd_sweep(nd_collision_query query, float depth, nd_shape_hit *hit) {
    // Only the part of the travel in which B's bounding sphere can meet A's box matters.
    float reach = nd_length(query.shape_b->center) + query.shape_b->outer_radius, entry = 0,
          exit = 1;
    nd_vec3 start = nd_to_vec3(nd_to_local(&query.pose_a, query.pose_b.position)),
            travel = query.travel;
    nd_bounds_clip_ray(
        nd_bounds_grow(query.shape_a->bounds, 1.01f * reach + 1e-6f * nd_length(start)), start,
        nd_unrotate(query.pose_a.rotation, travel), &entry, &exit);
    float length = nd_length(travel) * (exit - entry);
    int stages =
        entry > exit ? 0 : 1 + (int)nd_min(length / nd_max(2 * reach, STAGE_LENGTH), MAX_STAGES);

    nd_point origin = query.pose_b.position;
    query.margin = 0;
    for (int stage = 0; stage < stages; stage++) {
        double fraction = (double)(exit - entry) / stages, from = entry + fraction * stage;
        query.pose_b.position = (nd_point){origin.x + from * travel.x, origin.y + from * travel.y,
                                           origin.z + from * travel.z};
        query.travel = nd_scale(travel, (float)fraction);
        search s = {.query = &query, .depth = depth};
        nd_visit_subshape_pairs(&query, sweep_pair, &s);
        if (s.found) {
            *hit = s.best;
            hit->time = (float)(from + fraction * s.best.time);
            return true;
        }
    }
    return false;
}

static bool measure_pair(void *context, nd_subshape_pair *pair) {
    search *s = context;
    if (nd_advance_to_contact(&pair->convexes) &&
        pair->convexes.axis.gap < (s->found ? s->best.gap : s->query->margin)) {
        nd_vec3 normal = nd_normal_into_fixed(&pair->convexes);
        meets_hidden_edge(s, pair, &normal);
        record_hit(s, pair, normal);
    }
    return true;
}

bool nd_find_nearest(nd_collision_query query, nd_shape_hit *nearest) {
    query.travel = ND_ZERO;
    search s = {.query = &query};
    nd_visit_subshape_pairs(&query, measure_pair, &s);
    *nearest = s.best;
    return s.found;
}

// No single subshape knows the way out, so each contact between the whole shapes is tried. The
// shallowest that frees B wins, or the deepest if none does.
void nd_find_way_out(nd_collision_query query, nd_shape_hit *hit) {
    query.travel = ND_ZERO;
    query.margin = 0;
    nd_collision collision;
    nd_collide(&query, &collision);
    nd_point start = query.pose_b.position;
    bool best_frees = false;
    for (int i = 0; i < collision.count; i++) {
        const nd_contact_patch *patch = &collision.patches[i];
        float gap = nd_patch_min_gap(patch);
        query.pose_b.position = nd_offset(start, nd_scale(patch->normal, ND_TOUCHING_DEPTH - gap));
        nd_shape_hit remaining;
        bool frees = collision.count == 1 || !nd_find_nearest(query, &remaining);
        if (i == 0 || (frees == best_frees ? frees == (gap > hit->gap) : frees)) {
            best_frees = frees;
            hit->normal = patch->normal;
            hit->gap = gap;
        }
    }
}
