// Finds which triangle or part of a body a contact point is on.
//
// A manifold merges the points of many subshapes and does not remember them, since the solver has
// no use for that. So a subshape is searched for only when a contact is reported.
#ifndef ND_CONTACT_SUBSHAPE_H
#define ND_CONTACT_SUBSHAPE_H

#include "scene.h"

// Returns the subshape of `body` that is nearest to a point on it. `normal` points out of the body.
uint32_t nd_subshape_at_point(const nd_rigid_body *body, nd_point point, nd_vec3 normal);

// Returns the subshape that a manifold's point is on. `body` is either of the manifold's two.
uint32_t nd_subshape_at_contact(const nd_scene *scene, uint32_t manifold, int point, uint32_t body);

#endif
