// Advances two convex shapes to where they meet, and takes their contact points there.
#include "speculative_contact.h"

#include "clip.h"

// Shapes that approach by less than this in a tick, in metres, are resting on each other.
#define RESTING_DISTANCE 2e-4f
// A shape that approaches a face by less than this fraction of its travel is sliding along it.
#define SLIDING_FRACTION 0.1f
// How far to look past the end of the tick, in metres, to see whether a touch at the last moment is
// a real hit.
#define LOOK_AHEAD 0.02f
// A shape is advanced into a face by this fraction of the graze depth, which is just enough to
// count as a hit. Any deeper, and the way out of a low step would be over its top.
#define FACE_DEPTH_FRACTION 0.55f
// Limits the steps for one pair. At the limit, the contact is taken wherever the shapes are.
#define MAX_ADVANCES 8

// Updates the axis, avoiding ghost collisions at the seams between solids.
ND_INLINE void update_contact_axis(nd_moving_pair *pair, float max_gap) {
    const nd_convex *moving = &pair->moving->convex, *fixed = pair->fixed;
    nd_update_axis(pair, max_gap);
    // Only pairs of solids need this. A mesh knows which of its edges are internal, but two
    // separate solids do not.
    float gap = pair->axis.gap, closing = nd_closing_distance(pair);
    if (moving->vertex_count > 3 && fixed->vertex_count > 3 && closing > 0 && gap < closing &&
        gap > -pair->graze_depth / 2) {
        nd_prefer_sliding_face(fixed, moving, pair->travel, pair->graze_depth / 2, &pair->axis);
    }
}

// Conservative advancement. The gap is a convex function of time, so stepping along its tangent
// (Newton's method) never passes the moment at which the overlap reaches the graze depth.
bool nd_advance_to_contact(nd_moving_pair *pair) {
    float distance = nd_length(pair->travel);
    float max_time = 1 + LOOK_AHEAD / nd_max(distance, LOOK_AHEAD);
    pair->time = 0;
    update_contact_axis(pair, pair->margin + distance);
    pair->initial_gap = pair->axis.gap;

    for (int advances = 0;; advances++) {
        float gap = pair->axis.gap, closing = nd_closing_distance(pair);
        float final_gap = gap - nd_max(closing, 0) * nd_max(1 - pair->time, 0);
        if (final_gap > pair->margin) {
            return false;
        }
        bool sliding = pair->axis.kind != ND_AXIS_POINTS && closing < SLIDING_FRACTION * distance &&
                       gap < pair->graze_depth;
        if (final_gap > 0 || closing < RESTING_DISTANCE || sliding ||
            gap < -pair->graze_depth / 2 || pair->time >= max_time || advances == MAX_ADVANCES) {
            return true;
        }
        float depth =
                  pair->graze_depth * (pair->axis.kind == ND_AXIS_POINTS ? 1 : FACE_DEPTH_FRACTION),
              time = nd_min(pair->time + (gap + depth) / closing, max_time);
        nd_translate_convex(pair->moving, nd_scale(pair->travel, time - pair->time));
        pair->time = time;
        update_contact_axis(pair, pair->margin + distance);
    }
}

void nd_find_speculative_points(const nd_moving_pair *pair, nd_contact_patch *patch) {
    float closing = nd_max(nd_closing_distance(pair), 0);
    float margin = pair->margin + closing * nd_max(1 - pair->time, 0);
    const nd_convex *moving = &pair->moving->convex;
    if (nd_moving_is_first(pair)) {
        nd_find_contact_points(moving, pair->fixed, &pair->axis, margin, patch);
    } else {
        nd_find_contact_points(pair->fixed, moving, &pair->axis, margin, patch);
        nd_patch_reverse(patch);
    }
    patch->time = pair->time;
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].gap += closing * pair->time;
    }
}
