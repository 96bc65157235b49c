// Finds the face of a polyhedron or triangle that another shape is farthest in front of.
#ifndef ND_FACE_AXIS_H
#define ND_FACE_AXIS_H

#include "axis.h"

#define ND_MAX_PROBES 3

// A few points of one shape that are near another. No axis has a wider gap than it has to any one
// of them, so they rule out most of the other's faces and edges.
typedef struct nd_probes {
    nd_vec3 points[ND_MAX_PROBES];
    int count;
} nd_probes;

// Returns that face of `owner` as an axis of the kind ND_AXIS_FACE_A, with the gap between the
// cores.
nd_axis nd_best_face(const nd_convex *owner, const nd_convex *other);

// The same for two polyhedra, of which at least one is a hull. The search may stop at any face
// whose gap exceeds `max_gap`, and may return a gap of -FLT_MAX if none exceeds `min_gap`.
//
// Unless `other` is a box, it gets at least one probe. The first is its lowest vertex over the
// face.
nd_axis nd_probe_faces(const nd_convex *owner, const nd_convex *other, float min_gap, float max_gap,
                       nd_probes *probes);

// Whether no other axis on the front of a face can have a wider gap, given the other shape's lowest
// point over it. That is so if the point is farther from the face's edges than it has sunk in.
static inline bool nd_face_is_best(const nd_convex *owner, const nd_axis *face, nd_vec3 lowest) {
    return nd_is_well_over_face(owner, face->face, lowest, -face->gap);
}

#endif
