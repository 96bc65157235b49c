// A convex piece of a shape, and how a ball or a capsule stands to it.
//
// Every vector here is in world axes, and relative to the origin that the search was given.
#ifndef ND_PIECE_H
#define ND_PIECE_H

#include "convex.h"

// A ball that is drawn out from one end to the other.
typedef struct nd_round {
    nd_vec3 ends[2];
    float radius;
} nd_round;

typedef struct nd_piece {
    const nd_convex *convex; // NULL for a triangle.
    nd_mat3 axes;            // Of a convex piece's frame.
    nd_vec3 origin;          // The search's, in that frame.
    nd_vec3 corners[3], normal;
} nd_piece;

typedef struct nd_nearness {
    nd_vec3 normal; // Out of the piece.
    nd_vec3 point;  // On the piece.
    float gap;
} nd_nearness;

// False if the gap is over `margin`, or is to the back of a triangle.
bool nd_piece_near(const nd_piece *piece, nd_round round, float margin, nd_nearness *near);

typedef enum nd_drop {
    ND_DROP_MISSES,
    ND_DROP_LANDS,
    ND_DROP_BURIED, // It overlaps the piece before it has moved.
} nd_drop;

// Moves a ball against `up` by `*distance` at most. If it lands, sets that and `near`.
nd_drop nd_piece_drop(const nd_piece *piece, nd_vec3 center, float radius, nd_vec3 up,
                      float *distance, nd_nearness *near);

// Of the faces that meet at a nearest point, the normal that is most like `up`.
nd_vec3 nd_piece_flattest(const nd_piece *piece, const nd_nearness *near, nd_vec3 up);

#endif
