// A convex solid as a list of polygons, which planes can cut.
#ifndef ND_POLYTOPE_H
#define ND_POLYTOPE_H

#include "shape_data.h"

// Room for the largest hull, whose faces have two corners for each edge, and for a few cuts.
#define ND_MAX_POLYTOPE_CORNERS (2 * ND_MAX_HULL_EDGES + 768)
#define ND_MAX_POLYTOPE_FACES (ND_MAX_HULL_FACES + 128)

typedef enum nd_facet_kind {
    ND_FACET_SKIN,       // Part of the body's own surface.
    ND_FACET_WATERPLANE, // A cut along the water's surface.
    ND_FACET_CUT,        // Any other cut.
} nd_facet_kind;

typedef struct nd_facet {
    uint16_t count; // The number of corners. They follow those of the facet before.
    uint16_t kind;  // An nd_facet_kind.
} nd_facet;

typedef struct nd_polytope {
    int corner_count, facet_count;
    nd_facet facets[ND_MAX_POLYTOPE_FACES];
    nd_vec3 corners[ND_MAX_POLYTOPE_CORNERS]; // Counter-clockwise as seen from outside.
} nd_polytope;

// A box that need not lie along the world's axes.
typedef struct nd_oriented_box {
    nd_vec3 center;
    nd_vec3 half_edges[3];
} nd_oriented_box;

// Makes the polytope of a convex shape with the given pose, and returns a box that holds it.
//
// A round shape gets facets, and keeps its exact volume. The facets are laid out symmetrically
// about `up`, and do not roll with the shape, so that a floating ball or log prefers no side.
nd_oriented_box nd_make_polytope(nd_polytope *polytope, const nd_shape *shape, nd_vec3 position,
                                 nd_quat rotation, nd_vec3 up);

// Cuts off what is in front of a plane. Returns NULL if nothing is left, `from` if nothing is cut,
// and otherwise `to`, with a new facet of the given kind. A cut for which there is no room is
// skipped.
const nd_polytope *nd_clip_polytope(const nd_polytope *from, nd_plane plane, nd_facet_kind kind,
                                    nd_polytope *to);

// Returns the volume, and sets `centroid`.
float nd_polytope_volume(const nd_polytope *polytope, nd_vec3 *centroid);

#endif
