// Finds the best axis that is perpendicular to an edge of a hull and to an edge of another shape.
#ifndef ND_EDGE_AXIS_H
#define ND_EDGE_AXIS_H

#include "face_axis.h"

// Indices of a shape's edges. The last is repeated to fill a pack of four.
typedef struct nd_edge_list {
    uint16_t edges[ND_MAX_HULL_EDGES + 3];
    int count;
} nd_edge_list;

// Lists the edges of a polyhedron that could give an axis with a gap over `min_gap`, given some
// points of the other shape.
void nd_list_edges(nd_edge_list *list, const nd_convex *polyhedron, const nd_probes *probes,
                   float min_gap);

// Each of these replaces `best`, the best axis of a face, if a pair of edges is clearly better.
void nd_try_edge_pairs(const nd_convex *a, const nd_probes *in_a, const nd_convex *b,
                       const nd_probes *in_b, nd_axis *best);
void nd_try_triangle_hull_edges(const nd_convex *triangle, const nd_convex *hull, nd_axis *best);

// The best axis between an edge of a polyhedron and a segment. Its gap is -FLT_MAX if there is
// none.
nd_axis nd_segment_edge_axis(const nd_convex *polyhedron, nd_vec3 start, nd_vec3 end);

#endif
