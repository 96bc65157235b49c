// Measures how far a convex shape has sunk into the smooth ground of a mesh or a heightfield.
#ifndef ND_GROUND_OVERLAP_H
#define ND_GROUND_OVERLAP_H

#include "sweep.h"

typedef enum nd_ground_overlap {
    ND_GROUND_CLEAR,    // The shapes do not overlap.
    ND_GROUND_MEASURED, // They overlap, and the hit is the way out.
    // The shapes are of other kinds, or only touch, or the ground has a rim or a sharp bend there.
    // nd_find_nearest and nd_find_way_out cover those cases, more slowly.
    ND_GROUND_UNKNOWN,
} nd_ground_overlap;

// The query must have no travel and no margin.
nd_ground_overlap nd_measure_ground_overlap(const nd_collision_query *query, nd_shape_hit *hit);

#endif
