// The time of impact of two convex shapes, by conservative advancement.
#include "time_of_impact.h"

#include "speculative_contact.h"

// The gap at the time of impact is found to within this, in metres.
#define PRECISION 2e-5f
// Limits the steps for one pair. A search that reaches the limit reports a hit where it stopped.
#define MAX_ADVANCES 32

// The gap is a convex function of time, so stepping along its tangent (Newton's method) never
// passes the moment at which the overlap reaches `depth`.
bool nd_advance_to_impact(nd_moving_pair *pair, float depth, float max_time) {
    float distance = nd_length(pair->travel);
    pair->time = 0;
    for (int advances = 0; advances < MAX_ADVANCES; advances++) {
        nd_update_axis(pair, distance + PRECISION);
        float remaining = pair->axis.gap + depth, closing = nd_closing_distance(pair);
        pair->initial_gap = advances == 0 ? pair->axis.gap : pair->initial_gap;
        if (remaining < PRECISION) {
            // Shapes that only touch, and are sliding or separating, have not hit.
            return remaining < -ND_TOUCHING_DEPTH || closing > ND_MIN_HIT_SLOPE * distance;
        }
        if (remaining >= closing * (max_time - pair->time)) {
            return false;
        }
        nd_translate_convex(pair->moving, nd_scale(pair->travel, remaining / closing));
        pair->time += remaining / closing;
    }
    return true;
}

nd_vec3 nd_find_impact_point(nd_moving_pair *pair) {
    nd_moving_pair at_rest = *pair;
    at_rest.travel = ND_ZERO;
    at_rest.margin = pair->axis.gap + ND_TOUCHING_DEPTH;
    nd_contact_patch patch;
    nd_find_speculative_points(&at_rest, &patch);
    nd_vec3 normal = nd_normal_into_fixed(pair), sum = ND_ZERO;
    for (int i = 0; i < patch.count; i++) {
        sum = nd_add(sum, nd_add_scaled(patch.points[i].position, normal, -patch.points[i].gap));
    }
    if (patch.count > 0) {
        return nd_scale(sum, 1 / (float)patch.count);
    }
    return nd_add_scaled(nd_support_point(&pair->moving->convex, normal), normal,
                         pair->moving->convex.radius);
}
