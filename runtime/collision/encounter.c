// Bringing two convex shapes forward to where they meet.
#include "encounter.h"

// Shapes that close by less than this in a tick, in metres, are at rest on each other.
#define RESTING_APPROACH 2e-4f
// A shape that closes on a face by less than this share of its travel is sliding along it.
#define SLIDING 0.1f
// How far past the end of the tick to look, in metres, to see what a last-moment touch leads to.
#define LOOK_AHEAD 0.02f
#define MAX_ADVANCES 8

// A strike is found to within this, in metres.
#define STRIKE_PRECISION 2e-5f
// Shapes that overlap by less than this, in metres, are touching: bodies rest on each other so.
#define STRIKE_TOUCH 1e-3f
// A touch is a strike only if the travel is into the surface by more than this slope.
#define STRIKE_SLOPE 1e-3f
#define MAX_STRIKE_ADVANCES 32

// The geometry routines take the shape with faces first, and a triangle before a solid, so that a
// tie goes to the mesh.
static bool moving_comes_first(const nd_encounter *encounter) {
    const nd_convex *moving = &encounter->moving->convex;
    return moving->vertex_count == 3 ||
           (encounter->fixed->face_count == 0 && moving->face_count > 0);
}

static float closing_distance(const nd_encounter *encounter) {
    float along = nd_dot(encounter->axis.normal, encounter->travel);
    return moving_comes_first(encounter) ? along : -along;
}

static void find_widest_axis(nd_encounter *encounter, float enough) {
    const nd_convex *moving = &encounter->moving->convex, *fixed = encounter->fixed;
    encounter->axis = moving_comes_first(encounter) ? nd_find_axis(moving, fixed, enough)
                                                    : nd_find_axis(fixed, moving, enough);
}

static void find_axis(nd_encounter *encounter, float enough) {
    const nd_convex *moving = &encounter->moving->convex, *fixed = encounter->fixed;
    find_widest_axis(encounter, enough);
    // A mesh knows which of its edges are seams. Separate solids do not.
    float gap = encounter->axis.gap, closing = closing_distance(encounter);
    if (moving->vertex_count > 3 && fixed->vertex_count > 3 && closing > 0 && gap < closing &&
        gap > -encounter->graze / 2) {
        nd_prefer_passing_face(fixed, moving, encounter->travel, encounter->graze / 2,
                               &encounter->axis);
    }
}

// The gap is a convex function of time, so stepping along its tangent (Newton's method) never
// passes the moment at which the overlap reaches the grazing depth.
bool nd_encounter_approach(nd_encounter *encounter) {
    float distance = nd_length(encounter->travel);
    float latest = 1 + LOOK_AHEAD / nd_max(distance, LOOK_AHEAD);
    encounter->time = 0;
    find_axis(encounter, encounter->margin + distance);
    encounter->first_gap = encounter->axis.gap;

    for (int advances = 0;; advances++) {
        float gap = encounter->axis.gap, closing = closing_distance(encounter);
        float last_gap = gap - nd_max(closing, 0) * nd_max(1 - encounter->time, 0);
        if (last_gap > encounter->margin) {
            return false;
        }
        bool sliding = encounter->axis.kind != ND_AXIS_POINTS && closing < SLIDING * distance &&
                       gap < encounter->graze;
        if (last_gap > 0 || closing < RESTING_APPROACH || sliding || gap < -encounter->graze / 2 ||
            encounter->time >= latest || advances == MAX_ADVANCES) {
            return true;
        }
        float time = nd_min(encounter->time + (gap + encounter->graze) / closing, latest);
        nd_shift_convex(encounter->moving, nd_scale(encounter->travel, time - encounter->time));
        encounter->time = time;
        find_axis(encounter, encounter->margin + distance);
    }
}

void nd_encounter_points(const nd_encounter *encounter, nd_patch *patch) {
    float closing = nd_max(closing_distance(encounter), 0);
    float margin = encounter->margin + closing * nd_max(1 - encounter->time, 0);
    const nd_convex *moving = &encounter->moving->convex;
    if (moving_comes_first(encounter)) {
        nd_find_points(moving, encounter->fixed, &encounter->axis, margin, patch);
    } else {
        nd_find_points(encounter->fixed, moving, &encounter->axis, margin, patch);
        nd_patch_reverse(patch);
    }
    patch->time = encounter->time;
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].gap += closing * encounter->time;
    }
}

// Newton's method again, but only to the given depth.
bool nd_encounter_strike(nd_encounter *encounter, float depth, float latest) {
    float distance = nd_length(encounter->travel);
    encounter->time = 0;
    for (int advances = 0; advances < MAX_STRIKE_ADVANCES; advances++) {
        find_widest_axis(encounter, distance + STRIKE_PRECISION);
        float room = encounter->axis.gap + depth, closing = closing_distance(encounter);
        encounter->first_gap = advances == 0 ? encounter->axis.gap : encounter->first_gap;
        if (room < STRIKE_PRECISION) {
            // Shapes that only touch, and slide or part, have not struck.
            return room < -STRIKE_TOUCH || closing > STRIKE_SLOPE * distance;
        }
        if (room >= closing * (latest - encounter->time)) {
            return false;
        }
        nd_shift_convex(encounter->moving, nd_scale(encounter->travel, room / closing));
        encounter->time += room / closing;
    }
    return true;
}

nd_vec3 nd_encounter_normal(const nd_encounter *encounter) {
    return moving_comes_first(encounter) ? encounter->axis.normal
                                         : nd_negate(encounter->axis.normal);
}

nd_vec3 nd_encounter_nearest(nd_encounter *encounter) {
    nd_encounter still = *encounter;
    still.travel = ND_ZERO;
    still.margin = encounter->axis.gap + STRIKE_TOUCH;
    nd_patch patch;
    nd_encounter_points(&still, &patch);
    nd_vec3 normal = nd_encounter_normal(encounter), sum = ND_ZERO;
    for (int i = 0; i < patch.count; i++) {
        sum = nd_add(sum, nd_add_scaled(patch.points[i].position, normal, -patch.points[i].gap));
    }
    if (patch.count > 0) {
        return nd_scale(sum, 1 / (float)patch.count);
    }
    return nd_add_scaled(nd_convex_farthest(&encounter->moving->convex, normal), normal,
                         encounter->moving->convex.radius);
}
