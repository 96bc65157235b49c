// Generates the contact points of two convex shapes, given their separating axis.
#ifndef ND_CLIP_H
#define ND_CLIP_H

#include "contact_patch.h"
#include "separating_axis.h"

// Sets the patch's normal and points, keeping only points whose gap is at most `margin`. The shapes
// must be in the order in which they were given to nd_find_separating_axis.
void nd_find_contact_points(const nd_convex *a, const nd_convex *b, const nd_axis *axis,
                            float margin, nd_contact_patch *patch);

#endif
