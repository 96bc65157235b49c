// Finds the contact between a convex shape and one triangle of a mesh or heightfield.
#ifndef ND_TRIANGLE_CONTACT_H
#define ND_TRIANGLE_CONTACT_H

#include "subshape_pairs.h"

// Fills in `patch` as nd_find_speculative_points does. The patch has no points if there is no
// contact. Returns false if it has left out points that lie deep under the triangle, which only
// nd_collide_deep_triangle can judge.
bool nd_collide_triangle(const nd_collision_query *query, nd_subshape_pair *pair,
                         nd_contact_patch *patch);

// Adds to the empty `patch` the points that nd_collide_triangle left out, unless one of the `count`
// contacts in `others`, which are in world axes, already takes the shape out of this triangle.
void nd_collide_deep_triangle(nd_subshape_pair *pair, const nd_contact_patch *others, int count,
                              nd_contact_patch *patch);

// Whether the pair's axis comes from an edge or a vertex that does not stick out of the mesh.
bool nd_is_internal_feature(const nd_subshape_pair *pair);

#endif
