// Collides a convex shape with one triangle of a mesh or heightfield. Contacts with internal edges,
// which would be ghost collisions, are replaced by contacts with the face.
#include "triangle_contact.h"

#include "face_contact.h"
#include "triangle_shape.h"

// A triangle continues the previous contact if their normals are within this cosine (about
// 25 degrees).
#define SAME_CONTACT_COSINE 0.9f
// A slope under this (about 0.1 degrees) counts as level, which allows for rounding.
#define LEVEL_SLOPE 2e-3f
// A contact normal within this cosine (about 0.4 degrees) of a triangle's normal is turned to match
// it. So slight a tilt can pass for level, and would still stop a body that crawls over an edge.
#define SLIGHT_TILT_COSINE 0.99998f

// Whether `step` goes uphill, taking `normal` as up.
static bool rises(nd_vec3 step, nd_vec3 normal) {
    float rise = nd_dot(step, normal);
    return rise > 0 && rise * rise > LEVEL_SLOPE * LEVEL_SLOPE * nd_length_squared(step);
}

// Whether no triangle at `vertex` rises above it along `normal`. Unless `edge_end` is ND_NONE, only
// the triangles on the edge between the two vertices are checked.
static bool is_local_peak(const nd_shape *shape, uint32_t vertex, uint32_t edge_end,
                          nd_vec3 normal) {
    nd_vec3 peak = nd_get_vertex(shape, vertex);
    uint32_t corners[3];
    for (uint32_t i = 0; nd_next_triangle_at_vertex(shape, vertex, &i, corners);) {
        if (edge_end != ND_NONE && corners[0] != edge_end && corners[1] != edge_end &&
            corners[2] != edge_end) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            if (rises(nd_sub(nd_get_vertex(shape, corners[k]), peak), normal)) {
                return false;
            }
        }
    }
    return true;
}

// Whether the contact's edge or vertex sticks out of the mesh, which is so if the mesh falls away
// on all sides as seen along the contact normal. Otherwise a neighbouring triangle is nearer to the
// other shape, and the contact belongs to that triangle.
static bool is_convex_feature(const nd_subshape_pair *pair) {
    const nd_shape *shape = pair->triangle_shape;
    const nd_vec3 *points = pair->convexes.moving->vertices;
    nd_vec3 normal = pair->convexes.axis.normal;
    int highest = 0, level_corner = -1;
    for (int k = 1; k < 3; k++) {
        highest = nd_dot(nd_sub(points[k], points[highest]), normal) > 0 ? k : highest;
    }
    for (int k = 0; k < 3; k++) {
        if (k != highest && !rises(nd_sub(points[highest], points[k]), normal)) {
            level_corner = k; // The contact is on the edge from `highest` to this corner.
        }
    }
    // A mesh stores the neighbours across the two edges at that corner, which decide most cases.
    for (int side = 0; side < 2 && shape->kind == ND_SHAPE_MESH; side++) {
        int edge = (highest + 2 * side) % 3, other_end = (highest + 1 + side) % 3;
        nd_vec3 to_opposite = shape->mesh.adjacency.items[pair->triangle].to_opposite[edge];
        if (nd_is_zero(to_opposite) || (level_corner >= 0 && level_corner != other_end)) {
            continue;
        }
        bool higher = rises(nd_add(nd_apply(&pair->triangle_to_local, to_opposite),
                                   nd_sub(points[edge], points[highest])),
                            normal);
        if (higher || level_corner == other_end) {
            return !higher;
        }
    }
    nd_triangle triangle = nd_get_triangle(shape, pair->triangle);
    return is_local_peak(shape, triangle.corners[highest],
                         level_corner < 0 ? ND_NONE : triangle.corners[level_corner],
                         nd_apply_transposed(&pair->triangle_to_local, normal));
}

// Finds contact points with the triangle's face alone, for when the best axis belongs to an
// internal edge or vertex.
static void find_face_points(nd_moving_pair *convexes, nd_contact_patch *patch) {
    nd_vec3 normal = convexes->moving->planes[0].normal;
    nd_find_face_contact(convexes, 0, normal, convexes->axis.gap, patch);
    convexes->axis = (nd_axis){normal, convexes->axis.gap, ND_AXIS_FACE_A, .face = 0};
}

// Whether a shape whose centre is behind the triangle sank in from the front. Usually such a shape
// came from behind, and is let through. The exceptions are a shape that a heightfield has just
// risen past, and one that was pressed in while touching, as a thin board can be.
static bool has_sunk(const nd_collision_query *query, const nd_subshape_pair *pair) {
    const nd_convex *triangle = &pair->convexes.moving->convex;
    nd_plane plane = triangle->planes[0];
    bool was_touching = nd_dot(nd_apply(&pair->to_world, plane.normal), query->previous_normal) >
                        SAME_CONTACT_COSINE;
    nd_vec3 exit_direction = pair->triangle_shape->kind == ND_SHAPE_HEIGHTFIELD
                                 ? pair->triangle_to_local.y
                                 : plane.normal;
    float depth = -nd_plane_distance(plane, pair->center);
    return (was_touching || query->ground_rise > 0) &&
           depth < query->ground_rise + query->previous_depth &&
           nd_is_over_face(triangle, 0,
                           nd_add_scaled(pair->center, exit_direction,
                                         depth / nd_dot(plane.normal, exit_direction)));
}

// Finds a sunken shape's contact points with the face, however deep they are. If none is under the
// face, the shape's lowest point is used instead.
static void find_sunken_points(nd_moving_pair *convexes, nd_contact_patch *patch) {
    nd_plane plane = convexes->moving->planes[0];
    convexes->time = 0;
    convexes->axis = (nd_axis){plane.normal, .kind = ND_AXIS_FACE_A, .face = 0};
    nd_find_speculative_points(convexes, patch);
    if (patch->count == 0) {
        nd_vec3 lowest = nd_add_scaled(nd_support_point(convexes->fixed, nd_negate(plane.normal)),
                                       plane.normal, -convexes->fixed->radius);
        nd_patch_add_point(patch, (nd_contact_point){lowest, nd_plane_distance(plane, lowest)});
    }
}

static float facing(const nd_moving_pair *convexes) {
    return nd_dot(convexes->axis.normal, convexes->moving->planes[0].normal);
}

bool nd_is_internal_feature(const nd_subshape_pair *pair) {
    return fabsf(facing(&pair->convexes)) <= ND_FACE_NORMAL_COSINE && !is_convex_feature(pair);
}

// Whether the pair's axis must give way to the triangle's normal.
ND_INLINE bool needs_face_points(const nd_subshape_pair *pair) {
    float cosine = facing(&pair->convexes);
    return cosine <= ND_FACE_NORMAL_COSINE && (cosine <= -LEVEL_SLOPE || !is_convex_feature(pair));
}

bool nd_collide_triangle(const nd_collision_query *query, nd_subshape_pair *pair,
                         nd_contact_patch *patch) {
    nd_moving_pair *convexes = &pair->convexes;
    patch->count = 0;
    if (nd_is_behind_triangle(pair)) {
        if (has_sunk(query, pair)) {
            find_sunken_points(convexes, patch);
        }
        return true;
    }
    if (!nd_advance_to_contact(convexes)) {
        return true;
    }
    if (!needs_face_points(pair)) {
        nd_find_speculative_points(convexes, patch);
        if (convexes->axis.kind != ND_AXIS_FACE_A && facing(convexes) > SLIGHT_TILT_COSINE) {
            nd_tilt_contact(convexes, convexes->moving->planes[0].normal, patch);
        }
        return true;
    }
    float gap = convexes->axis.gap;
    find_face_points(convexes, patch);
    return !(nd_patch_drop_deeper(patch, nd_face_depth_limit(convexes, gap)) && gap < 0 &&
             convexes->time == 0);
}

// Whether the shape is clear of the triangle once it has moved by `push`.
static bool is_cleared_by(nd_moving_pair convexes, nd_vec3 push) {
    nd_translate_convex(convexes.moving, nd_negate(push));
    nd_update_axis(&convexes, 0);
    nd_translate_convex(convexes.moving, push);
    return convexes.axis.gap >= 0;
}

// A shape that rests on a ledge is far behind the wall below it, but the contact with the top takes
// it out of that wall too. Nothing else takes a post out of the floor that it is sunk in.
void nd_collide_deep_triangle(nd_subshape_pair *pair, const nd_contact_patch *others, int count,
                              nd_contact_patch *patch) {
    nd_moving_pair *convexes = &pair->convexes;
    if (nd_is_behind_triangle(pair) || !nd_advance_to_contact(convexes) || convexes->time > 0 ||
        convexes->axis.gap >= 0 || !needs_face_points(pair)) {
        return;
    }
    for (const nd_contact_patch *other = others; other < others + count; other++) {
        nd_vec3 normal = nd_apply_transposed(&pair->to_world, other->normal);
        if (nd_dot(normal, convexes->moving->planes[0].normal) < SAME_CONTACT_COSINE &&
            is_cleared_by(*convexes, nd_scale(normal, -nd_face_depth_limit(
                                                          convexes, nd_patch_min_gap(other))))) {
            return;
        }
    }
    find_face_points(convexes, patch);
}
