// Finds the contact between a convex shape and one triangle of a mesh or heightfield.
#ifndef ND_TRIANGLE_CONTACT_H
#define ND_TRIANGLE_CONTACT_H

#include "subshape_pairs.h"

// Fills in `patch` as nd_find_speculative_points does. The patch has no points if there is no
// contact.
void nd_collide_triangle(const nd_collision_query *query, nd_subshape_pair *pair,
                         nd_contact_patch *patch);

#endif
