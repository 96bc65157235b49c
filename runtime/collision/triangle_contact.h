// Contact between a convex shape and one triangle of a mesh or heightfield.
#ifndef ND_TRIANGLE_CONTACT_H
#define ND_TRIANGLE_CONTACT_H

#include "part_pairs.h"

// Fills in a patch, perhaps with no points, as nd_encounter_points does.
void nd_collide_triangle(const nd_collision_query *query, nd_part_pair *pair, nd_patch *patch);

#endif
