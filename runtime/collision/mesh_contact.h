// Contact between a triangle mesh and a convex shape.
#ifndef ND_MESH_CONTACT_H
#define ND_MESH_CONTACT_H

#include "collide.h"
#include "encounter.h"

// Adds patches in the frame of the convex shape, which is the encounter's fixed one.
void nd_collide_mesh(const nd_collision_query *query, nd_quat mesh_to_convex,
                     nd_encounter *encounter, nd_collision *collision);

#endif
