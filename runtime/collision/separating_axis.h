// Finds the separating axis of two convex shapes: the direction along which they are farthest
// apart, or overlap least.
#ifndef ND_SEPARATING_AXIS_H
#define ND_SEPARATING_AXIS_H

#include "convex.h"

// The feature that a separating axis comes from.
typedef enum nd_axis_kind {
    ND_AXIS_FACE_A, // The normal of a face of the first shape.
    ND_AXIS_FACE_B, // The reversed normal of a face of the second shape.
    ND_AXIS_POINTS, // The line between a point on each core, such as on an edge or a vertex.
} nd_axis_kind;

typedef struct nd_axis {
    nd_vec3 normal; // Points from the first shape toward the second.
    // The gap between the surfaces along the normal; negative when they overlap. Where a vertex of
    // one polyhedron faces a vertex or edge of another, the true distance may be greater.
    float gap;
    nd_axis_kind kind;
    int face;           // For the two face kinds, the index of the face.
    nd_vec3 on_a, on_b; // For ND_AXIS_POINTS, the point on each core.
    int edge_a;         // For ND_AXIS_POINTS, the edge that `on_a` lies on, if A has edges.
} nd_axis;

// Returns the same axis with the shapes in the other order. `kind` is left as it is, so the caller
// must swap the face kinds.
static inline nd_axis nd_reverse_axis(nd_axis axis) {
    return (nd_axis){
        nd_negate(axis.normal), axis.gap, axis.kind, axis.face, axis.on_b, axis.on_a, 0};
}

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
