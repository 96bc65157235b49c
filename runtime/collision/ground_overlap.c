// On smooth ground, the way out is upward. The shape is lifted clear of the triangle that needs the
// longest lift, and the place where the two then touch gives the point and the normal.
#include "ground_overlap.h"

#include "time_of_impact.h"
#include "triangle_contact.h"
#include "triangle_shape.h"

// Ground is smooth if the normals of all the overlapped triangles are within this cosine (about
// 18 degrees) of the first one's.
#define SMOOTH_COSINE 0.95f

typedef struct ground_search {
    const nd_collision_query *query;
    nd_ground_overlap result;
    nd_vec3 first_normal; // In B's space.
    float lift;           // The longest lift so far, or 0 if no triangle has been measured.
    nd_shape_hit hit;
} ground_search;

static void measure_lifted(ground_search *s, nd_subshape_pair *pair) {
    nd_moving_pair *convexes = &pair->convexes;
    nd_vec3 up = convexes->moving->planes[0].normal;
    // A sphere or a capsule whose core is in front has an exact distance where it is.
    bool stays = convexes->fixed->radius > 0 &&
                 nd_gap_along(&convexes->moving->convex, convexes->fixed, up) > 0;
    float lift = stays ? 0 : s->lift;
    nd_translate_convex(convexes->moving, nd_scale(up, -lift));
    convexes->time = 0;
    nd_update_axis(convexes, ND_TOUCHING_DEPTH);
    nd_vec3 point = nd_add_scaled(nd_find_impact_point(convexes), up, lift),
            normal = nd_normal_into_fixed(convexes);
    normal = nd_dot(normal, up) < SMOOTH_COSINE || nd_is_internal_feature(pair) ? up : normal;
    s->hit = (nd_shape_hit){
        0, convexes->axis.gap - lift * nd_dot(normal, up), nd_apply(&pair->to_world, normal),
        nd_offset(s->query->pose_b.position, nd_apply(&pair->to_world, point)), pair->triangle};
}

static bool visit_triangle(void *context, nd_subshape_pair *pair) {
    ground_search *s = context;
    nd_vec3 normal = pair->convexes.moving->planes[0].normal;
    s->first_normal = s->result == ND_GROUND_CLEAR ? normal : s->first_normal;
    if (nd_dot(normal, s->first_normal) < SMOOTH_COSINE ||
        nd_has_open_edge(pair->triangle_shape, pair->triangle)) {
        s->result = ND_GROUND_UNKNOWN;
        return false;
    }
    if (-pair->bound > s->lift && !nd_is_behind_triangle(pair)) {
        s->lift = -pair->bound;
        measure_lifted(s, pair);
    }
    s->result = s->hit.gap < -ND_TOUCHING_DEPTH ? ND_GROUND_MEASURED : ND_GROUND_UNKNOWN;
    return true;
}

nd_ground_overlap nd_measure_ground_overlap(const nd_collision_query *query, nd_shape_hit *hit) {
    if (!nd_is_triangle_shape(query->shape_a) || !nd_is_convex(query->shape_b) ||
        query->shape_b->kind == ND_SHAPE_CYLINDER) {
        return ND_GROUND_UNKNOWN;
    }
    ground_search s = {query, .result = ND_GROUND_CLEAR};
    nd_search_subshape_pairs(query,
                             &(nd_pair_search){ND_LONGEST_LIFT_FIRST, visit_triangle, &s, NULL, 0});
    *hit = s.hit;
    return s.result;
}
