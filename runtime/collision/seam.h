// Recognises contacts with seams: edges where a face of one piece of scenery is continued by
// another piece, so that nothing really sticks out.
#ifndef ND_SEAM_H
#define ND_SEAM_H

#include "subshape_pairs.h"

// Whether the pair's subshape of A can have a seam at all. This is a quick test that keeps the
// search off the common path. Within a mesh, only edges that are not welded can be seams.
static inline bool nd_may_have_seam(const nd_collision_query *query, const nd_subshape_pair *pair) {
    const nd_shape *a = query->shape_a;
    const nd_moving_pair *convexes = &pair->convexes;
    // A shape that has pierced a thin solid may be pushed toward a side that is far away.
    if (query->neighbours &&
        (!query->neighbours->are_distant || (!pair->triangle_shape && convexes->time == 0 &&
                                             convexes->axis.gap < -convexes->graze_depth))) {
        return true;
    }
    return a->kind == ND_SHAPE_MESH ? nd_is_open_triangle(&a->mesh, pair->triangle)
                                    : a->kind == ND_SHAPE_COMPOUND;
}

// `patch` is the pair's contact, from nd_find_speculative_points. If that contact is with a seam,
// this replaces it with the contact with the face that the seam continues, and returns true. The
// patch then has that face's normal, and may have no points.
bool nd_smooth_seam(const nd_collision_query *query, const nd_subshape_pair *pair,
                    nd_contact_patch *patch);

#endif
