// Speculative contacts between two convex shapes, one of which moves in a straight line during a
// tick.
//
// A contact that is found before the shapes touch acts as a plane that they may not cross. If that
// plane is taken from their current poses, it can cause a ghost collision: it stops a shape that
// would have flown past a corner, and trips one that slides over a seam. So the shapes are first
// advanced to where they really meet, and the plane is taken there.
#ifndef ND_SPECULATIVE_CONTACT_H
#define ND_SPECULATIVE_CONTACT_H

#include "contact_patch.h"
#include "moving_pair.h"

// Advances the moving shape to where the shapes meet, if they do, and sets the pair's axis, time
// and initial gap. Returns false if the shapes stay more than the margin apart throughout the tick.
bool nd_advance_to_contact(nd_moving_pair *pair);

// Finds the contact points for `pair->axis`, with the gaps that they have at the start of the tick.
// The points lie on the fixed shape, and the normal points into that shape.
void nd_find_speculative_points(const nd_moving_pair *pair, nd_contact_patch *patch);

#endif
