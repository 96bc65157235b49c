// Finds when and where a convex shape that moves in a straight line first hits another.
#ifndef ND_TIME_OF_IMPACT_H
#define ND_TIME_OF_IMPACT_H

#include "moving_pair.h"

// Shapes that overlap by less than this, in metres, are only touching, as resting bodies do.
#define ND_TOUCHING_DEPTH 1e-3f
// A touch is a hit only if the travel goes into the surface by more than this fraction of its
// length.
#define ND_MIN_HIT_SLOPE 1e-3f

// Advances the moving shape until the shapes overlap by `depth`, and sets the pair's axis and time
// there. Returns false if that does not happen before `max_time`, a fraction of the travel. With no
// travel, this is an overlap test.
bool nd_advance_to_impact(nd_moving_pair *pair, float depth, float max_time);

// Returns the point of the moving shape, in its current position, that is nearest to the fixed
// shape. Where a whole edge or face is equally near, returns the middle of that region.
nd_vec3 nd_find_impact_point(nd_moving_pair *pair);

#endif
