// Finds the separating axis of two convex shapes: the direction along which they are farthest
// apart, or overlap least.
#ifndef ND_SEPARATING_AXIS_H
#define ND_SEPARATING_AXIS_H

#include "axis.h"

// Both shapes must be in the same space, and if only one has faces, that one must be `a`. The
// search may stop early at any axis whose gap exceeds `max_gap`.
nd_axis nd_find_separating_axis(const nd_convex *a, const nd_convex *b, float max_gap);

// Avoids ghost collisions at the seams between solids. `axis` says that two polyhedra approach each
// other as B moves by `travel`. If, along the normal of a face that is roughly perpendicular to
// that axis, their overlap is and stays less than `depth`, they are only brushing edges, and that
// face replaces `axis`. A box that slides onto the next floor tile is then supported by the tile's
// top, and not stopped by its side.
void nd_prefer_sliding_face(const nd_convex *a, const nd_convex *b, nd_vec3 travel, float depth,
                            nd_axis *axis);

#endif
