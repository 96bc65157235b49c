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

// A neighbour that is farther than this from B, in metres, cannot make a seam under it.
#define SEAM_DISTANCE 0.01f
// A triangle is tried only if it may beat the best so far by this, in metres. The triangles round a
// vertex that is hit are all equally near, but for rounding.
#define MIN_GAIN 3e-5f

typedef struct search {
    const nd_collision_query *query;
    float depth;
    float limit; // A pair must have a time, or a gap, that is no more than this to be the best.
    bool found;
    nd_shape_hit best;
} search;

// Whether any of A's neighbours may continue its surface where the pair has met.
static bool has_near_neighbours(const nd_collision_query *query, const nd_subshape_pair *pair) {
    const nd_shape *b = nd_is_convex(query->shape_b)
                            ? query->shape_b
                            : query->shape_b->compound.parts[pair->part_b].shape;
    // A shape that has pierced a thin solid may be pushed toward a side that is far away.
    return (!pair->triangle_shape && pair->convexes.axis.gap < -pair->convexes.graze_depth) ||
           query->neighbours->any_near(
               query->neighbours,
               nd_offset(query->pose_b.position,
                         nd_add(pair->offset, nd_apply(&pair->to_world, pair->center))),
               b->outer_radius + nd_max(pair->convexes.axis.gap, 0) + SEAM_DISTANCE);
}

// Whether the pair has met at an internal edge or a seam. If so, sets `*normal` to that of the
// surface there.
static bool meets_hidden_edge(const search *s, const nd_subshape_pair *pair, nd_vec3 *normal) {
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
    if (advanced.neighbours && !has_near_neighbours(&advanced, pair)) {
        advanced.neighbours = NULL;
        if (!nd_may_have_seam(&advanced, pair)) {
            return internal;
        }
    }
    nd_subshape_pair at_rest = *pair;
    at_rest.convexes.travel = ND_ZERO;
    at_rest.convexes.margin = nd_max(pair->convexes.axis.gap, 0) + ND_TOUCHING_DEPTH;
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

// Like nd_advance_to_impact, but starts from the pair's bound on the time.
static bool advance_from_bound(nd_subshape_pair *pair, float depth, float max_time) {
    nd_moving_pair *convexes = &pair->convexes;
    float start = nd_max(pair->bound, 0);
    if (start > 0) {
        nd_translate_convex(convexes->moving, nd_scale(convexes->travel, start));
    }
    bool hits = nd_advance_to_impact(convexes, depth, max_time - start);
    convexes->time += start;
    return hits;
}

static bool sweep_pair(void *context, nd_subshape_pair *pair) {
    search *s = context;
    nd_moving_pair *convexes = &pair->convexes;
    if (nd_is_behind_triangle(pair) ||
        (s->depth == 0 && pair->triangle_shape && skims_triangle(pair)) ||
        !advance_from_bound(pair, s->depth, s->found ? s->best.time : 1) ||
        (s->found && convexes->time >= s->best.time && convexes->axis.gap >= s->best.gap)) {
        return true;
    }
    nd_vec3 normal = nd_normal_into_fixed(convexes);
    if (!meets_hidden_edge(s, pair, &normal) ||
        convexes->axis.gap + s->depth < -ND_TOUCHING_DEPTH ||
        (moves_into(convexes, normal) && sinks_in(*convexes, s->depth))) {
        record_hit(s, pair, normal);
        // Of the triangles that B overlaps from the start, the deepest is wanted.
        float closing = nd_max(nd_closing_distance(convexes), MIN_GAIN);
        s->limit = nd_max(convexes->time - MIN_GAIN / closing, 0);
    }
    return true;
}

bool nd_sweep(nd_collision_query query, float depth, nd_shape_hit *hit) {
    // Only the part of the travel in which B's bounding sphere can meet A's box matters.
    float reach = nd_length(query.shape_b->center) + query.shape_b->outer_radius, entry = 0,
          exit = 1;
    nd_vec3 start = nd_to_vec3(nd_to_local(&query.pose_a, query.pose_b.position)),
            travel = query.travel;
    nd_vec3 local_travel = nd_unrotate(query.pose_a.rotation, travel);
    nd_bounds box = nd_bounds_grow(query.shape_a->bounds,
                                   1.01f * reach + 2e-6f * nd_max_component(nd_abs(start)));
    if (!nd_bounds_overlap(box, nd_bounds_sweep((nd_bounds){start, start}, local_travel))) {
        return false;
    }
    nd_bounds_clip_ray(box, start, local_travel, &entry, &exit);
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
        search s = {.query = &query, .depth = depth, .limit = 1};
        nd_search_subshape_pairs(
            &query, &(nd_pair_search){ND_EARLIEST_FIRST, sweep_pair, &s, &s.limit, depth});
        if (s.found) {
            *hit = s.best;
            hit->time = (float)(from + fraction * s.best.time);
            return true;
        }
    }
    return false;
}

// Sets the pair's axis where the shapes are, and returns whether their gap is under `max_gap`.
static bool is_nearer_than(nd_moving_pair *convexes, float max_gap) {
    convexes->time = 0;
    nd_update_axis(convexes, convexes->margin);
    return convexes->axis.gap < max_gap;
}

static bool measure_pair(void *context, nd_subshape_pair *pair) {
    search *s = context;
    if (is_nearer_than(&pair->convexes, s->found ? s->best.gap : s->query->margin)) {
        nd_vec3 normal = nd_normal_into_fixed(&pair->convexes);
        meets_hidden_edge(s, pair, &normal);
        record_hit(s, pair, normal);
        s->limit = s->best.gap - MIN_GAIN;
    }
    return true;
}

bool nd_find_nearest(nd_collision_query query, nd_shape_hit *nearest) {
    query.travel = ND_ZERO;
    search s = {.query = &query, .limit = query.margin};
    nd_search_subshape_pairs(&query,
                             &(nd_pair_search){ND_NEAREST_FIRST, measure_pair, &s, &s.limit, 0});
    *nearest = s.best;
    return s.found;
}

static bool stop_at_overlap(void *context, nd_subshape_pair *pair) {
    bool *overlaps = context;
    // Only a cylinder's bound can show an overlap that is not there.
    *overlaps = (pair->triangle_shape && pair->bound < -ND_TOUCHING_DEPTH &&
                 pair->convexes.fixed->cylinder_radius == 0) ||
                is_nearer_than(&pair->convexes, 0);
    return !*overlaps;
}

bool nd_shapes_overlap(const nd_collision_query *query) {
    bool overlaps = false;
    nd_search_subshape_pairs(
        query, &(nd_pair_search){ND_OVERLAP_ORDER, stop_at_overlap, &overlaps, NULL, 0});
    return overlaps;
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
        bool frees = collision.count == 1 || !nd_shapes_overlap(&query);
        if (i == 0 || (frees == best_frees ? frees == (gap > hit->gap) : frees)) {
            best_frees = frees;
            hit->normal = patch->normal;
            hit->gap = gap;
        }
    }
}
