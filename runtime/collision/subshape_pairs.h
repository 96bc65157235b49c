// The mid phase: breaks two shapes down into the pairs of subshapes that are near each other. A
// subshape is a whole convex shape, one part of a compound, or one triangle.
#ifndef ND_SUBSHAPE_PAIRS_H
#define ND_SUBSHAPE_PAIRS_H

#include "shape_data.h"
#include "speculative_contact.h"

// A contact normal within this cosine (about 0.1 degrees) of a face's normal is that face's.
#define ND_FACE_NORMAL_COSINE 0.999998f

// The other solid things around a shape, which may continue its surface.
typedef struct nd_neighbours {
    // Casts a ray at all of them, as nd_shape_raycast does at one.
    bool (*raycast)(const struct nd_neighbours *neighbours, nd_point origin, nd_vec3 direction,
                    double *distance, nd_vec3 *normal);
    // Whether any of them may be within `radius` of a point.
    bool (*any_near)(const struct nd_neighbours *neighbours, nd_point center, float radius);
    bool are_distant; // Set if none is near the other shape, so that a shallow contact is no seam.
} nd_neighbours;

// Two shapes to be tested against each other.
typedef struct nd_collision_query {
    const nd_shape *shape_a, *shape_b; // Only A may be a mesh or a heightfield.
    nd_pose pose_a, pose_b;
    nd_vec3 travel; // B's displacement relative to A, in world axes.
    float margin;   // Subshapes are paired if they come within this distance.
    // If A is a morphing heightfield, the most that it has risen since the last tick.
    float ground_rise;
    // If A is a mesh or heightfield that B was already touching, the normal of that contact, and
    // how far B may have sunk in. These keep a B that is pressed into the triangles from passing
    // through. Both are zero otherwise.
    nd_vec3 previous_normal;
    float previous_depth;
    const nd_neighbours *neighbours; // A's neighbours, or NULL if it is taken alone.
    // Whether a shape feels the same all over, so that its surfaces need not be kept apart.
    bool is_uniform_a, is_uniform_b;
    // If B is a compound, its rotation vector during the travel, in world axes, or zero. Each part
    // then has a travel and a margin of its own. `pivot` is in B's space.
    nd_vec3 turn, pivot;
} nd_collision_query;

// One subshape of each shape. B's subshape is the fixed shape of `convexes` and A's is the moving
// one. Local space means that of B's subshape.
typedef struct nd_subshape_pair {
    nd_moving_pair convexes;
    nd_vec3 center;   // The centre of mass of B's subshape, in local space.
    nd_mat3 to_world; // Rotates local space into world axes.
    nd_vec3 offset;   // The local origin relative to B's origin, in world axes.

    const nd_shape *triangle_shape; // Shape A if its subshape is a triangle, or else NULL.
    uint32_t triangle;              // The index of the triangle in shape A.
    nd_mat3 triangle_to_local;      // Rotates A's space into local space. Set only for a triangle.
    uint32_t part_a, part_b;        // The index of each compound's part, or 0 for another shape.
    // What the search's order sorts by, for a triangle. For another subshape, -FLT_MAX.
    float bound;
} nd_subshape_pair;

static inline uint32_t nd_subshape_of_a(const nd_subshape_pair *pair) {
    return pair->triangle_shape ? pair->triangle : pair->part_a;
}

// Called for each pair. Returns false to stop the search.
typedef bool nd_subshape_pair_visitor(void *context, nd_subshape_pair *pair);

// Visits every pair of subshapes that may come within the query's margin during its travel.
void nd_visit_subshape_pairs(const nd_collision_query *query, nd_subshape_pair_visitor *visit,
                             void *context);

// What a search sorts triangles by. See triangle_bounds.h for how exact each bound is.
typedef enum nd_pair_order {
    ND_CONTACT_ORDER,      // Not sorted, and with no bound. Triangles that B is behind are kept.
    ND_OVERLAP_ORDER,      // Not sorted. The bound is on the gap.
    ND_NEAREST_FIRST,      // The bound is on the gap.
    ND_EARLIEST_FIRST,     // The bound is on the fraction of the travel at the impact.
    ND_LONGEST_LIFT_FIRST, // The bound is the opposite of the lift.
} nd_pair_order;

typedef struct nd_pair_search {
    nd_pair_order order;
    nd_subshape_pair_visitor *visit;
    void *context;
    // Triangles whose bounds exceed `*limit` are skipped, and the visitor may lower it. It may be
    // NULL, except with ND_EARLIEST_FIRST.
    const float *limit;
    float depth; // With ND_EARLIEST_FIRST, how deep an overlap counts as an impact.
} nd_pair_search;

// Like nd_visit_subshape_pairs, but visits the most promising triangles first, so that their
// results can rule out the rest. The order holds only among a few dozen triangles at a time.
void nd_search_subshape_pairs(const nd_collision_query *query, const nd_pair_search *search);

// Whether A's subshape is a triangle, and the centre of B's subshape is behind it, on the side that
// does not collide.
static inline bool nd_is_behind_triangle(const nd_subshape_pair *pair) {
    return pair->triangle_shape &&
           nd_plane_distance(pair->convexes.moving->planes[0], pair->center) < 0;
}

#endif
