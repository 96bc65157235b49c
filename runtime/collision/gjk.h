// The best axis between any two convex cores, by search. Cylinders need it; the rest have exact
// ways.
#ifndef ND_GJK_H
#define ND_GJK_H

#include "convex.h"

typedef struct nd_witness {
    nd_vec3 normal; // From A toward B.
    float gap;
    nd_vec3 on_a, on_b;
} nd_witness;

// For cores that are apart, this finds the widest gap. For those that overlap a little, it finds
// the least overlap; when they are deep in each other, a way out that may not be the shortest.
nd_witness nd_refine_axis(const nd_convex *a, const nd_convex *b, nd_vec3 guess);

#endif
