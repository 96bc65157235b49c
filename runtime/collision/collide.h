// Finds the contacts between any two shapes over one tick. The narrow phase starts here.
#ifndef ND_COLLIDE_H
#define ND_COLLIDE_H

#include "subshape_pairs.h"

// Two convex shapes touch in one patch. A compound, mesh or heightfield can give several, one for
// each distinct contact normal and pair of surfaces. A compound B may need more than a convex one,
// since each of its parts may be about to hit something.
#define ND_MAX_CONVEX_PATCHES 12
#define ND_MAX_PATCHES 28

// The entries of two subshapes in their shapes' maps of surfaces.
typedef struct nd_surface_entries {
    uint16_t a, b;
} nd_surface_entries;

static inline bool nd_same_entries(nd_surface_entries first, nd_surface_entries second) {
    return first.a == second.a && first.b == second.b;
}

typedef struct nd_collision {
    int count; // Number of patches in use.
    // The patches use world axes. Normals point from A to B. Points lie on B, relative to B's
    // origin.
    nd_contact_patch patches[ND_MAX_PATCHES];
    nd_surface_entries surfaces[ND_MAX_PATCHES]; // What touches in each patch.
    // If there are no patches, a lower bound on the current distance between the shapes. The bound
    // is 0 unless both shapes are convex.
    float clearance;
    nd_vec3 clearance_normal; // If `clearance` is over 0, a direction that separates A from B.
    // Whether B is about to cross a seam onto a face that it has no contact with yet. The slightest
    // motion can then change the result.
    bool nears_seam;
} nd_collision;

void nd_collide(const nd_collision_query *query, nd_collision *collision);

#endif
