// Finds the separating axis of a cylinder and any other convex shape.
#ifndef ND_CYLINDER_AXIS_H
#define ND_CYLINDER_AXIS_H

#include "axis.h"

// As nd_find_separating_axis, but for the cores. Either shape or both may be the cylinder. Unless
// the gap exceeds `max_gap`, the axis has its two points whatever its kind.
nd_axis nd_axis_with_cylinder(const nd_convex *a, const nd_convex *b, float max_gap);

#endif
