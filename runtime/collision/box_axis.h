// The parts of the separating axis test that have closed forms for a box.
#ifndef ND_BOX_AXIS_H
#define ND_BOX_AXIS_H

#include "axis.h"

// The whole test, as nd_find_separating_axis describes it.
nd_axis nd_axis_between_boxes(const nd_convex *a, const nd_convex *b, float max_gap);

// Replaces `best`, the best axis of a face, if a pair of edges is clearly better.
void nd_try_triangle_box_edges(const nd_convex *triangle, const nd_convex *box, nd_axis *best);

#endif
