// A direction along which the gap between two convex shapes is measured.
#ifndef ND_AXIS_H
#define ND_AXIS_H

#include "convex.h"

// An axis replaces one of an earlier kind only if its gap is wider by this, in metres. Faces give
// steadier manifolds than edges, and rounding must not flip the choice from tick to tick.
#define ND_AXIS_PREFERENCE 2e-4f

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

// The better of A's best face and B's, of which the second is given with its own normal.
ND_INLINE nd_axis nd_better_face(nd_axis face_a, nd_axis face_b) {
    return face_b.gap > face_a.gap + ND_AXIS_PREFERENCE
               ? (nd_axis){nd_negate(face_b.normal), face_b.gap, ND_AXIS_FACE_B,
                           .face = face_b.face}
               : face_a;
}

#endif
