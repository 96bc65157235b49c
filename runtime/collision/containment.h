// Whether a solid shape holds a point.
#ifndef ND_CONTAINMENT_H
#define ND_CONTAINMENT_H

#include "shape_data.h"

// `point` is in the shape's frame. Its surface counts as inside, whatever rounding does, so shapes
// that are laid side by side leave no crack.
bool nd_shape_contains(const nd_shape *shape, nd_vec3 point);

// The same for one piece in its own frame, counted as larger by `tolerance`.
bool nd_convex_contains(const nd_convex *convex, nd_vec3 point, float tolerance);

#endif
