// The points at which two convex shapes touch, given the axis between them.
#ifndef ND_CLIP_H
#define ND_CLIP_H

#include "patch.h"
#include "separation.h"

// Sets the patch's normal and points, keeping those whose gap is at most `margin`. The shapes are
// in the order that nd_find_axis had them.
void nd_find_points(const nd_convex *a, const nd_convex *b, const nd_axis *axis, float margin,
                    nd_patch *patch);

#endif
