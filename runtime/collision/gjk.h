// Finds the separating axis of any two convex cores by iteration (GJK). This is the last
// resort for a cylinder, when none of the axes in cylinder_axis.c is confirmed.
#ifndef ND_GJK_H
#define ND_GJK_H

#include "convex.h"

typedef struct nd_gjk_result {
    nd_vec3 normal;     // Points from A toward B.
    float gap;          // The gap between the cores along the normal.
    nd_vec3 on_a, on_b; // The nearest point on each core.
} nd_gjk_result;

// Improves on the axis `guess`. For cores that are apart, the result has the widest gap, and for
// cores that overlap a little, the least overlap. For a deep overlap, the result is a way to
// separate them that may not be the shortest.
nd_gjk_result nd_gjk_refine_axis(const nd_convex *a, const nd_convex *b, nd_vec3 guess);

#endif
