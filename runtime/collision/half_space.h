// Finds the shortest vector that lies in several half-spaces at once, such as the smallest push
// that takes a character out of several walls.
#ifndef ND_HALF_SPACE_H
#define ND_HALF_SPACE_H

#include "maths.h"

// The vectors x with dot(normal, x) >= offset. The normal has unit length.
typedef struct nd_half_space {
    nd_vec3 normal;
    float offset;
} nd_half_space;

// Sets `*shortest` to the shortest vector that is in all the half-spaces. They are taken in order,
// and a half-space is dropped if no vector of length up to `limit` satisfies it together with the
// earlier ones. Returns a mask with bit i set if half-space i was dropped, so `count` is at most
// 32.
uint32_t nd_solve_half_spaces(const nd_half_space *spaces, int count, float limit,
                              nd_vec3 *shortest);

#endif
