// A patch of contact: up to four points that share a normal.
#ifndef ND_PATCH_H
#define ND_PATCH_H

#include "maths.h"

#define ND_PATCH_POINTS 4
// A patch holds more than it keeps while it is being built.
#define ND_PATCH_ROOM 16

typedef struct nd_contact_point {
    nd_vec3 position; // On the second shape's surface.
    float gap;        // Along the normal; negative when the shapes overlap.
} nd_contact_point;

typedef struct nd_patch {
    nd_vec3 normal; // From the first shape toward the second.
    float time;     // The share of this tick's travel after which the points were found.
    int count;
    nd_contact_point points[ND_PATCH_ROOM];
} nd_patch;

// Adds a point, making room if need be. Of two points at one place, the deeper stays.
void nd_patch_add(nd_patch *patch, nd_contact_point point);

// Keeps the ND_PATCH_POINTS points that best hold up what the others did.
void nd_patch_reduce(nd_patch *patch);

// The same patch with the shapes in the other order.
void nd_patch_reverse(nd_patch *patch);

static inline float nd_patch_least_gap(const nd_patch *patch) {
    float least = FLT_MAX;
    for (int i = 0; i < patch->count; i++) {
        least = nd_min(least, patch->points[i].gap);
    }
    return least;
}

#endif
