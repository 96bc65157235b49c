// Contact between any two shapes over one tick.
#ifndef ND_COLLIDE_H
#define ND_COLLIDE_H

#include "part_pairs.h"

// Two convex shapes touch in one patch. Others have one for each way that their surfaces face.
#define ND_MAX_PATCHES 12

typedef struct nd_collision {
    int count;
    // In world axes. Normals point from A to B. Points are on B, relative to its origin.
    nd_patch patches[ND_MAX_PATCHES];
    float clearance; // With no patches: the shapes are at least this far apart now.
} nd_collision;

void nd_collide(const nd_collision_query *query, nd_collision *collision);

#endif
