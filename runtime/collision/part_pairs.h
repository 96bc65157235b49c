// Breaks two shapes down into the pairs of convex pieces that are near each other.
#ifndef ND_PART_PAIRS_H
#define ND_PART_PAIRS_H

#include "encounter.h"
#include "shape_data.h"

typedef struct nd_collision_query {
    const nd_shape *shape_a, *shape_b; // Only the first may be a surface.
    nd_pose pose_a, pose_b;
    nd_vec3 travel; // Of B relative to A.
    float margin;   // Pieces count if they come this near.
    float surge;    // The most that A, a heightfield, has risen since the last tick.
    // Where A is a surface that B was touching: the normal there, and how deep B may have sunk.
    nd_vec3 held;
    float held_depth;
} nd_collision_query;

// A piece of B as the fixed shape of an encounter, and a piece of A, in its frame, as the moving
// one.
typedef struct nd_part_pair {
    nd_encounter encounter;
    nd_vec3 center;   // Of B's piece, in its frame.
    nd_mat3 to_world; // That frame's axes.
    nd_vec3 offset;   // Its origin, from B's, in world axes.

    const nd_shape *surface; // NULL unless A's piece is one of its triangles.
    uint32_t triangle;
    nd_mat3 surface_to_part;
} nd_part_pair;

// Returns false to hear of no more.
typedef bool nd_part_visitor(void *context, nd_part_pair *pair);

void nd_visit_part_pairs(const nd_collision_query *query, nd_part_visitor *visit, void *context);

// Whether B's piece is on the side of a triangle that does not collide.
static inline bool nd_is_behind(const nd_part_pair *pair) {
    return pair->surface && nd_plane_distance(pair->encounter.moving->planes[0], pair->center) < 0;
}

#endif
