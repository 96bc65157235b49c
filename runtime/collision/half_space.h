// The shortest vector that lies in several half-spaces at once.
#ifndef ND_HALF_SPACE_H
#define ND_HALF_SPACE_H

#include "maths.h"

// The vectors x with dot(normal, x) >= least. The normal has length 1.
typedef struct nd_half_space {
    nd_vec3 normal;
    float least;
} nd_half_space;

// Takes the half-spaces in order, and leaves out each that cannot be met together with those before
// it by a vector within `limit`. Returns a bit for each that it left out, so `count` is 32 at most.
uint32_t nd_shortest_within(const nd_half_space *spaces, int count, float limit, nd_vec3 *shortest);

#endif
