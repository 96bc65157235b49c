// Bringing two convex shapes forward to where they meet.
#include "encounter.h"

// Shapes that close by less than this in a tick, in metres, are at rest on each other.
#define RESTING_APPROACH 2e-4f
// A shape that closes on a face by less than this share of its travel is sliding along it.
#define SLIDING 0.1f
// How far past the end of the tick to look, in metres, to see what a last-moment touch leads to.
#define LOOK_AHEAD 0.02f
#define MAX_ADVANCES 8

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

static void find_axis(nd_encounter *encounter, float enough) {
    const nd_convex *moving = &encounter->moving->convex, *fixed = encounter->fixed;
    encounter->axis = moving_comes_first(encounter) ? nd_find_axis(moving, fixed, enough)
                                                    : nd_find_axis(fixed, moving, enough);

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
    bool on_fixed = moving_comes_first(encounter);
    if (on_fixed) {
        nd_find_points(moving, encounter->fixed, &encounter->axis, margin, patch);
    } else {
        nd_find_points(encounter->fixed, moving, &encounter->axis, margin, patch);
        patch->normal = nd_negate(patch->normal);
    }
    patch->time = encounter->time;
    for (nd_contact_point *point = patch->points; point < patch->points + patch->count; point++) {
        if (!on_fixed) {
            point->position = nd_add_scaled(point->position, patch->normal, point->gap);
        }
        point->gap += closing * encounter->time;
    }
}
