// Finds the part of a body that is under water, as convex pieces that do not overlap.
#ifndef ND_SUBMERSION_H
#define ND_SUBMERSION_H

#include "basin.h"
#include "polytope.h"

// A piece of a body that is all in one water. Positions are relative to the probe's origin.
typedef struct nd_wet_piece {
    const nd_polytope *polytope;
    float volume;
    nd_vec3 centroid;
    uint32_t part; // The index of the piece's part, if the body's shape is a compound.
    const nd_water_record *water;
    nd_velocity velocity;   // The water's, at the centroid.
    nd_vec3 acceleration;   // Likewise.
    bool meets_other_water; // Whether any other basin is near the piece.
} nd_wet_piece;

typedef void nd_wet_piece_visitor(void *context, const nd_wet_piece *piece);

// Calls `visit` for each submerged piece of a solid shape, whose origin is at `position` relative
// to the probe's. Returns whether any waves can reach the shape.
bool nd_visit_wet_pieces(const nd_water_probe *probe, const nd_shape *shape, nd_vec3 position,
                         nd_quat rotation, nd_wet_piece_visitor *visit, void *context);

// Returns the fraction of a body's volume that is under water now.
float nd_submerged_fraction(const nd_water_store *store, const nd_scene *scene, uint32_t body,
                            nd_vec3 up);

#endif
