// One form for every convex shape: a core, grown by a radius.
//
// The core is a point (a sphere), a segment (a capsule), a cylinder, a triangle or a polyhedron.
// Collision
// works on the cores and takes the radii off at the end.
#ifndef ND_CONVEX_H
#define ND_CONVEX_H

#include "nadir/shape.h"
#include "quads.h"

#define ND_MAX_HULL_FACES (2 * ND_MAX_HULL_VERTICES - 4)
#define ND_MAX_HULL_EDGES (3 * ND_MAX_HULL_VERTICES - 6)

// The points p with dot(normal, p) = offset. The normal points out.
typedef struct nd_plane {
    nd_vec3 normal;
    float offset;
} nd_plane;

// A run of `corners`, counter-clockwise seen from outside.
typedef struct nd_face {
    uint16_t first, count;
} nd_face;

typedef struct nd_edge {
    uint8_t ends[2];
    uint8_t wings[2]; // On each of its faces, a vertex that is not on the edge.
    uint16_t faces[2];
} nd_edge;

typedef struct nd_convex {
    const nd_vec3 *vertices;
    const nd_plane *planes; // One for each face.
    const nd_face *faces;
    const uint8_t *corners; // Vertex numbers.
    const nd_edge *edges;
    int vertex_count, face_count, edge_count; // Points and segments have no faces or edges.
    float radius;
    float girth; // A cylinder is the segment between its caps, swept by a disc of this radius.
    // A box also gives its centre and half sides. Its faces run +x, -x, +y, -y, +z, -z.
    bool is_box;
    nd_vec3 center, half_size;
} nd_convex;

// A convex shape in another's frame, with room for its own vertices and planes.
typedef struct nd_placed_convex {
    nd_convex convex;
    nd_vec3 vertices[ND_MAX_HULL_VERTICES];
    nd_plane planes[ND_MAX_HULL_FACES];
} nd_placed_convex;

nd_convex nd_convex_box(nd_vec3 half_size, nd_vec3 vertices[8], nd_plane planes[6]);

void nd_place_convex(nd_placed_convex *placed, const nd_convex *source, const nd_mat3 *rotation,
                     nd_vec3 position);

// Face 0 is the front and face 1 the back. The first is done once for any number of the second.
void nd_shape_as_triangle(nd_placed_convex *placed);
ND_INLINE void nd_place_triangle(nd_placed_convex *placed, const nd_vec3 corners[3],
                                 nd_vec3 normal) {
    for (int i = 0; i < 3; i++) {
        placed->vertices[i] = corners[i];
    }
    placed->planes[0] = (nd_plane){normal, nd_dot(normal, corners[0])};
    placed->planes[1] = (nd_plane){nd_negate(normal), -placed->planes[0].offset};
}

void nd_shift_convex(nd_placed_convex *placed, nd_vec3 by);

// Whether `point`, seen along the face's normal, lies within the face.
bool nd_face_covers(const nd_convex *convex, int face, nd_vec3 point);

ND_INLINE float nd_plane_distance(nd_plane plane, nd_vec3 point) {
    return nd_dot(plane.normal, point) - plane.offset;
}

// The part of `direction` that is at right angles to a cylinder's axis.
ND_INLINE nd_vec3 nd_across_cylinder(const nd_convex *cylinder, nd_vec3 direction) {
    nd_vec3 axis = nd_sub(cylinder->vertices[1], cylinder->vertices[0]);
    return nd_add_scaled(direction, axis, -nd_dot(direction, axis) / nd_length_squared(axis));
}

// How far the core reaches along `direction`: the largest dot product with one of its points.
ND_INLINE float nd_convex_extent(const nd_convex *convex, nd_vec3 direction) {
    if (convex->is_box) {
        nd_vec3 along = {nd_dot(direction, convex->planes[0].normal),
                         nd_dot(direction, convex->planes[2].normal),
                         nd_dot(direction, convex->planes[4].normal)};
        return nd_dot(direction, convex->center) + nd_dot(nd_abs(along), convex->half_size);
    }
    float extent = nd_dot(direction, convex->vertices[0]);
    for (int i = 1; i < convex->vertex_count; i++) {
        extent = nd_max(extent, nd_dot(direction, convex->vertices[i]));
    }
    return convex->girth > 0
               ? extent + convex->girth * nd_length(nd_across_cylinder(convex, direction))
               : extent;
}

// The least and the largest dot product of the core's points with each of four directions.
ND_INLINE void nd_convex_spans(const nd_convex *convex, nd_quad3 directions, nd_quad *low,
                               nd_quad *high) {
    nd_quad reach = nd_quad_of(0);
    *low = *high = nd_quad3_dot(directions,
                                nd_quad3_of(convex->is_box ? convex->center : convex->vertices[0]));
    if (convex->is_box) {
        nd_quad3 along = {
            nd_quad_abs(nd_quad3_dot(directions, nd_quad3_of(convex->planes[0].normal))),
            nd_quad_abs(nd_quad3_dot(directions, nd_quad3_of(convex->planes[2].normal))),
            nd_quad_abs(nd_quad3_dot(directions, nd_quad3_of(convex->planes[4].normal)))};
        reach = nd_quad3_dot(along, nd_quad3_of(convex->half_size));
    }
    for (int i = 1; !convex->is_box && i < convex->vertex_count; i++) {
        nd_quad along = nd_quad3_dot(directions, nd_quad3_of(convex->vertices[i]));
        *low = nd_quad_min(*low, along);
        *high = nd_quad_max(*high, along);
    }
    for (int lane = 0; convex->girth > 0 && lane < 4; lane++) {
        reach[lane] =
            convex->girth * nd_length(nd_across_cylinder(convex, nd_quad3_lane(&directions, lane)));
    }
    *low -= reach;
    *high += reach;
}

// The vertex that reaches farthest along `direction`.
ND_INLINE int nd_convex_support(const nd_convex *convex, nd_vec3 direction) {
    int best = 0;
    float extent = nd_dot(direction, convex->vertices[0]);
    for (int i = 1; i < convex->vertex_count; i++) {
        float along = nd_dot(direction, convex->vertices[i]);
        best = along > extent ? i : best;
        extent = nd_max(extent, along);
    }
    return best;
}

// The point of the core that reaches farthest along `direction`.
ND_INLINE nd_vec3 nd_convex_farthest(const nd_convex *convex, nd_vec3 direction) {
    nd_vec3 vertex = convex->vertices[nd_convex_support(convex, direction)];
    if (convex->girth == 0) {
        return vertex;
    }
    // Twice, since along the axis what is left the first time is rounding, and points anywhere.
    nd_vec3 outward = nd_normalize_or(nd_across_cylinder(convex, direction), ND_ZERO);
    return nd_add_scaled(vertex, nd_across_cylinder(convex, outward), convex->girth);
}

// The gap between two cores along a unit vector from A toward B.
ND_INLINE float nd_gap_along(const nd_convex *a, const nd_convex *b, nd_vec3 normal) {
    return -nd_convex_extent(b, nd_negate(normal)) - nd_convex_extent(a, normal);
}

// The nearest points of two segments, either of which may be a point. The method is in Ericson,
// Real-Time Collision Detection, 5.1.9.
ND_INLINE void nd_nearest_on_segments(nd_vec3 a0, nd_vec3 a1, nd_vec3 b0, nd_vec3 b1, nd_vec3 *on_a,
                                      nd_vec3 *on_b) {
    nd_vec3 a = nd_sub(a1, a0), b = nd_sub(b1, b0), apart = nd_sub(b0, a0);
    float aa = nd_dot(a, a), bb = nd_dot(b, b), ab = nd_dot(a, b);
    float a_apart = nd_dot(a, apart), b_apart = nd_dot(b, apart);
    nd_vec3 across = nd_cross(a, b);
    float skew = nd_length_squared(across);
    float s =
        skew > 1e-10f * aa * bb ? nd_clamp(nd_dot(nd_cross(apart, b), across) / skew, 0, 1) : 0;
    float t = bb > 0 ? nd_clamp((s * ab - b_apart) / bb, 0, 1) : 0;
    s = aa > 0 ? nd_clamp((t * ab + a_apart) / aa, 0, 1) : 0;
    *on_a = nd_add_scaled(a0, a, s);
    *on_b = nd_add_scaled(b0, b, t);
}

#endif
