// Finding the pieces of a shape that a ball or a capsule is near.
#ifndef ND_PIECE_SEARCH_H
#define ND_PIECE_SEARCH_H

#include "mesh_memo.h"
#include "piece.h"

typedef void nd_piece_visitor(void *context, const nd_piece *piece);

typedef struct nd_piece_search {
    nd_round round;
    // Unless NULL, `round` is the path of a ball that falls against `up`, and only the pieces that
    // it meets within this distance are wanted. The visitor may lessen it, so the first met tend to
    // come first.
    const float *fall;
    nd_vec3 up;
    nd_mesh_memo *memo; // May be NULL.
    nd_piece_visitor *visit;
    void *context;
} nd_piece_search;

// Visits at least the pieces that come within the search's `round`, which is relative to `origin`.
void nd_visit_pieces(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                     const nd_piece_search *search);

#endif
