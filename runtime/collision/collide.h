// Contact between any two shapes over one tick.
#ifndef ND_COLLIDE_H
#define ND_COLLIDE_H

#include "patch.h"
#include "shape_data.h"

// A convex shape touches another in one patch, and a mesh in one for each way its surface faces.
#define ND_MAX_PATCHES 12

typedef struct nd_collision_query {
    const nd_shape *shape_a, *shape_b; // Only the first may be a mesh.
    nd_pose pose_a, pose_b;
    nd_vec3 travel; // Of B relative to A, in this tick.
    float margin;   // Points count if they come this near.
} nd_collision_query;

typedef struct nd_collision {
    int count;
    // In world axes. Normals point from A to B. Points are on B, relative to its origin.
    nd_patch patches[ND_MAX_PATCHES];
    float clearance; // With no patches: the shapes are at least this far apart now.
} nd_collision;

void nd_collide(const nd_collision_query *query, nd_collision *collision);

#endif
