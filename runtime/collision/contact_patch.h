// A contact patch: up to four contact points that share a normal. A patch is the geometry of a
// contact manifold, without the solver's impulses.
#ifndef ND_CONTACT_PATCH_H
#define ND_CONTACT_PATCH_H

#include "maths.h"

#define ND_MAX_PATCH_POINTS 4 // The most points that a finished patch has.
// The most points that a patch holds while it is being built, before it is reduced.
#define ND_PATCH_CAPACITY 16

typedef struct nd_contact_point {
    nd_vec3 position; // Lies on the second shape's surface.
    float gap;        // The distance along the normal; negative when the shapes overlap.
} nd_contact_point;

typedef struct nd_contact_patch {
    nd_vec3 normal; // Points from the first shape toward the second.
    float time;     // The fraction of this tick's travel at which the points were found.
    int count;
    nd_contact_point points[ND_PATCH_CAPACITY];
} nd_contact_patch;

// Adds a point, first reducing the patch if it is full. Of two points at the same position, only
// the deeper is kept.
void nd_patch_add_point(nd_contact_patch *patch, nd_contact_point point);

// Reduces the patch to at most ND_MAX_PATCH_POINTS points: one of the deepest, and those that span
// the largest area with it.
void nd_patch_reduce(nd_contact_patch *patch);

// The same for points that all lie on one face, of which the shallow ones count as much as the
// deep. A face that is held only on its deep side tips into the other shape on the far side, and
// rocks.
void nd_patch_reduce_face(nd_contact_patch *patch);

// Swaps the roles of the two shapes: flips the normal, and moves the points onto the other shape.
void nd_patch_reverse(nd_contact_patch *patch);

// Removes the points whose gap is under `min_gap`. Returns whether there were any.
bool nd_patch_drop_deeper(nd_contact_patch *patch, float min_gap);

// The gap of the deepest point, or FLT_MAX if there are no points.
static inline float nd_patch_min_gap(const nd_contact_patch *patch) {
    float min_gap = FLT_MAX;
    for (int i = 0; i < patch->count; i++) {
        min_gap = nd_min(min_gap, patch->points[i].gap);
    }
    return min_gap;
}

#endif
