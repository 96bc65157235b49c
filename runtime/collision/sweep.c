// Sweeps and gaps between whole shapes, from those between their pieces.
#include "sweep.h"

// A long sweep goes in stages of at least this many metres, so that it searches a string of small
// boxes and not one vast one. It also keeps the numbers small.
#define SHORTEST_STAGE 4.0f
#define MOST_STAGES 4096

typedef struct search {
    const nd_collision_query *query;
    float depth;
    bool found;
    nd_strike best;
} search;

static void record(search *s, nd_part_pair *pair) {
    nd_encounter *encounter = &pair->encounter;
    nd_vec3 point =
        nd_add(pair->offset, nd_apply(&pair->to_world, nd_encounter_nearest(encounter)));
    s->found = true;
    s->best = (nd_strike){encounter->time, encounter->axis.gap,
                          nd_apply(&pair->to_world, nd_encounter_normal(encounter)),
                          nd_offset(s->query->pose_b.position,
                                    nd_add_scaled(point, s->query->travel, encounter->time))};
}

static bool strike_piece(void *context, nd_part_pair *pair) {
    search *s = context;
    nd_encounter *encounter = &pair->encounter;
    if (!nd_is_behind(pair) &&
        nd_encounter_strike(encounter, s->depth, s->found ? s->best.time : 1) &&
        (!s->found || encounter->time < s->best.time || encounter->axis.gap < s->best.gap)) {
        record(s, pair);
    }
    return true;
}

bool nd_sweep(nd_collision_query query, float depth, nd_strike *strike) {
    // Only the stretch in which B's box meets A's matters.
    float reach = nd_length(query.shape_b->center) + query.shape_b->outer_radius, entry = 0,
          exit = 1;
    nd_vec3 start = nd_round_point(nd_to_local(&query.pose_a, query.pose_b.position)),
            travel = query.travel;
    nd_bounds_clip_ray(
        nd_bounds_grow(query.shape_a->bounds, 1.01f * reach + 1e-6f * nd_length(start)), start,
        nd_unrotate(query.pose_a.rotation, travel), &entry, &exit);
    float length = nd_length(travel) * (exit - entry);
    int stages =
        entry > exit ? 0 : 1 + (int)nd_min(length / nd_max(2 * reach, SHORTEST_STAGE), MOST_STAGES);

    nd_point origin = query.pose_b.position;
    query.margin = 0;
    for (int stage = 0; stage < stages; stage++) {
        double share = (double)(exit - entry) / stages, from = entry + share * stage;
        query.pose_b.position = (nd_point){origin.x + from * travel.x, origin.y + from * travel.y,
                                           origin.z + from * travel.z};
        query.travel = nd_scale(travel, (float)share);
        search s = {.query = &query, .depth = depth};
        nd_visit_part_pairs(&query, strike_piece, &s);
        if (s.found) {
            *strike = s.best;
            strike->time = (float)(from + share * s.best.time);
            return true;
        }
    }
    return false;
}

static bool measure_piece(void *context, nd_part_pair *pair) {
    search *s = context;
    if (nd_encounter_approach(&pair->encounter) &&
        pair->encounter.axis.gap < (s->found ? s->best.gap : s->query->margin)) {
        record(s, pair);
    }
    return true;
}

bool nd_find_nearest(nd_collision_query query, nd_strike *nearest) {
    query.travel = ND_ZERO;
    search s = {.query = &query};
    nd_visit_part_pairs(&query, measure_piece, &s);
    *nearest = s.best;
    return s.found;
}
