// The axis along which two convex shapes are farthest apart, or overlap least.
#ifndef ND_SEPARATION_H
#define ND_SEPARATION_H

#include "convex.h"

typedef enum nd_axis_kind {
    ND_AXIS_FACE_A, // The normal of a face of the first shape.
    ND_AXIS_FACE_B,
    ND_AXIS_POINTS, // From a point on an edge or vertex of one core to such a point of the other.
} nd_axis_kind;

typedef struct nd_axis {
    nd_vec3 normal; // From the first shape toward the second.
    // The gap between the surfaces along the normal; negative when they overlap. Where a corner of
    // one polyhedron faces a corner or edge of another, the true distance may be more.
    float gap;
    nd_axis_kind kind;
    int face;           // For the face kinds.
    nd_vec3 on_a, on_b; // For ND_AXIS_POINTS: on the cores.
    int edge_a;         // For ND_AXIS_POINTS: the edge that `on_a` lies on, if A has edges.
} nd_axis;

// The same axis with the shapes in the other order. It does not swap the face kinds.
static inline nd_axis nd_reverse_axis(nd_axis axis) {
    return (nd_axis){
        nd_negate(axis.normal), axis.gap, axis.kind, axis.face, axis.on_b, axis.on_a, 0};
}

// Both shapes are in one frame. Any axis whose gap is over `enough` may be returned at once.
// If only one shape has faces, it must be `a`.
nd_axis nd_find_axis(const nd_convex *a, const nd_convex *b, float enough);

// For two polyhedra that `axis` says are closing as B moves by `travel`: if they overlap by less
// than `depth` along a face normal across that axis, and will not come to overlap by more, they are
// only brushing edges, and that face is the better axis. A box that slides onto the next floor tile
// is held up by its top, and not stopped by its side.
void nd_prefer_passing_face(const nd_convex *a, const nd_convex *b, nd_vec3 travel, float depth,
                            nd_axis *axis);

#endif
