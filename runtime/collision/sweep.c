// Shape casts and distance queries, as the best result over all pairs of subshapes.
#include "sweep.h"

#include "time_of_impact.h"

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

// Stores the pair's current result, in world space, as the best so far.
static void record_hit(search *s, nd_subshape_pair *pair) {
    nd_moving_pair *convexes = &pair->convexes;
    nd_vec3 point = nd_add(pair->offset, nd_apply(&pair->to_world, nd_find_impact_point(convexes)));
    s->found = true;
    s->best = (nd_shape_hit){convexes->time, convexes->axis.gap,
                             nd_apply(&pair->to_world, nd_normal_into_fixed(convexes)),
                             nd_offset(s->query->pose_b.position,
                                       nd_add_scaled(point, s->query->travel, convexes->time))};
}

static bool sweep_pair(void *context, nd_subshape_pair *pair) {
    search *s = context;
    nd_moving_pair *convexes = &pair->convexes;
    if (!nd_is_behind_triangle(pair) &&
        nd_advance_to_impact(convexes, s->depth, s->found ? s->best.time : 1) &&
        (!s->found || convexes->time < s->best.time || convexes->axis.gap < s->best.gap)) {
        record_hit(s, pair);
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
        record_hit(s, pair);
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
