// The one representation of every convex shape: a core, inflated by a radius.
//
// The core is a point (for a sphere), a segment (for a capsule), a cylinder, a triangle or a
// polyhedron. Collision tests work on the cores, and subtract the radii at the end.
//
// Throughout this folder, a gap is a signed distance: positive when two things are apart, and
// negative when they overlap.
#ifndef ND_CONVEX_H
#define ND_CONVEX_H

#include "float4.h"
#include "nadir/shape.h"

// Euler's formula gives the most faces and edges that a hull can have.
#define ND_MAX_HULL_FACES (2 * ND_MAX_HULL_VERTICES - 4)
#define ND_MAX_HULL_EDGES (3 * ND_MAX_HULL_VERTICES - 6)

// The points p with dot(normal, p) = offset. The normal points out of the shape.
typedef struct nd_plane {
    nd_vec3 normal;
    float offset;
} nd_plane;

// A polygon: a range of the shape's `face_vertices`, counter-clockwise as seen from outside.
typedef struct nd_face {
    uint16_t first, count;
} nd_face;

// An edge of a polyhedron, as indices of vertices and faces.
typedef struct nd_edge {
    uint8_t ends[2];
    uint8_t opposite_vertices[2]; // For each of the two faces, a vertex that is not on the edge.
    uint16_t faces[2];            // The two faces that share the edge.
} nd_edge;

// A convex shape. The struct does not own its arrays.
typedef struct nd_convex {
    const nd_vec3 *vertices;
    const nd_plane *planes; // One plane for each face.
    const nd_face *faces;
    const uint8_t *face_vertices; // The vertex indices of all the faces, one face after another.
    const nd_edge *edges;
    // Points, segments and cylinders have no faces or edges.
    int vertex_count, face_count, edge_count;
    float radius; // How far the core is inflated. Non-zero for spheres and capsules.
    // Non-zero only for a cylinder, whose two vertices are the centres of its caps.
    float cylinder_radius;
    // A box also gives its half extents, for faster tests. Its faces are in the order +x, -x, +y,
    // -y, +z, -z.
    bool is_box;
    nd_vec3 center, half_size; // A triangle has no centre.
    // For a hull, the faces at each vertex. Those at vertex v are in this same array, from index
    // vertex_faces[v] up to, but not including, vertex_faces[v + 1].
    const uint16_t *vertex_faces;
} nd_convex;

// A convex shape that has been transformed into another shape's space, with storage for the
// transformed vertices and planes.
typedef struct nd_transformed_convex {
    nd_convex convex;
    nd_vec3 vertices[ND_MAX_HULL_VERTICES];
    nd_plane planes[ND_MAX_HULL_FACES];
} nd_transformed_convex;

// Makes a box centred on the origin. The result points into the two arrays, which this fills in.
nd_convex nd_convex_box(nd_vec3 half_size, nd_vec3 vertices[8], nd_plane planes[6]);

// Copies `source`, rotated and then moved to `position`.
void nd_transform_convex(nd_transformed_convex *transformed, const nd_convex *source,
                         const nd_mat3 *rotation, nd_vec3 position);

// Gives `transformed` the topology of a two-sided triangle, in which face 0 is the front and face 1
// the back. After one call, nd_set_triangle may be called any number of times.
void nd_init_triangle(nd_transformed_convex *transformed);

// Sets the corners and planes of a triangle that nd_init_triangle has prepared.
ND_INLINE void nd_set_triangle(nd_transformed_convex *transformed, const nd_vec3 corners[3],
                               nd_vec3 normal) {
    for (int i = 0; i < 3; i++) {
        transformed->vertices[i] = corners[i];
    }
    transformed->planes[0] = (nd_plane){normal, nd_dot(normal, corners[0])};
    transformed->planes[1] = (nd_plane){nd_negate(normal), -transformed->planes[0].offset};
}

void nd_translate_convex(nd_transformed_convex *transformed, nd_vec3 by);

// Whether `point`, projected along the face's normal, lies within the face, and at least `inset`
// metres from its edges.
bool nd_is_well_over_face(const nd_convex *convex, int face, nd_vec3 point, float inset);

static inline bool nd_is_over_face(const nd_convex *convex, int face, nd_vec3 point) {
    return nd_is_well_over_face(convex, face, point, 0);
}

// nd_support_distance and nd_support_index, for a polyhedron. They take four vertices at a time.
float nd_polyhedron_support_distance(const nd_convex *convex, nd_vec3 direction);
int nd_polyhedron_support_index(const nd_convex *convex, nd_vec3 direction);

// Four planes, as a structure of arrays.
typedef struct nd_plane4 {
    nd_vec3x4 normal;
    nd_float4 offset;
} nd_plane4;

ND_INLINE nd_plane4 nd_plane4_gather(const nd_plane *a, const nd_plane *b, const nd_plane *c,
                                     const nd_plane *d) {
    nd_float4 rows[4] = {nd_float4_load(a), nd_float4_load(b), nd_float4_load(c),
                         nd_float4_load(d)};
    nd_float4_transpose(rows);
    return (nd_plane4){{rows[0], rows[1], rows[2]}, rows[3]};
}

// Loads four consecutive planes.
ND_INLINE nd_plane4 nd_plane4_load(const nd_plane *planes) {
    return nd_plane4_gather(planes, planes + 1, planes + 2, planes + 3);
}

ND_INLINE nd_float4 nd_plane4_distance(nd_plane4 planes, nd_vec3 point) {
    return nd_vec3x4_dot(planes.normal, nd_vec3x4_of(point)) - planes.offset;
}

// The signed distance from the plane to `point`, positive in front.
ND_INLINE float nd_plane_distance(nd_plane plane, nd_vec3 point) {
    return nd_dot(plane.normal, point) - plane.offset;
}

// The component of `direction` that is perpendicular to a cylinder's axis.
ND_INLINE nd_vec3 nd_radial_part(const nd_convex *cylinder, nd_vec3 direction) {
    nd_vec3 axis = nd_sub(cylinder->vertices[1], cylinder->vertices[0]);
    return nd_add_scaled(direction, axis, -nd_dot(direction, axis) / nd_length_squared(axis));
}

// The largest dot product of `direction` with any point of the core.
ND_INLINE float nd_support_distance(const nd_convex *convex, nd_vec3 direction) {
    if (convex->is_box) {
        nd_vec3 local = {nd_dot(direction, convex->planes[0].normal),
                         nd_dot(direction, convex->planes[2].normal),
                         nd_dot(direction, convex->planes[4].normal)};
        return nd_dot(direction, convex->center) + nd_dot(nd_abs(local), convex->half_size);
    }
    if (convex->vertex_count > 3) {
        return nd_polyhedron_support_distance(convex, direction);
    }
    float distance = nd_dot(direction, convex->vertices[0]);
    for (int i = 1; i < convex->vertex_count; i++) {
        distance = nd_max(distance, nd_dot(direction, convex->vertices[i]));
    }
    return convex->cylinder_radius > 0
               ? distance + convex->cylinder_radius * nd_length(nd_radial_part(convex, direction))
               : distance;
}

// Projects the core onto four directions at once, giving the lowest and highest dot product with
// each.
ND_INLINE void nd_convex_project4(const nd_convex *convex, nd_vec3x4 directions, nd_float4 *low,
                                  nd_float4 *high) {
    nd_float4 half_extent = nd_float4_of(0);
    *low = *high = nd_vec3x4_dot(
        directions, nd_vec3x4_of(convex->is_box ? convex->center : convex->vertices[0]));
    if (convex->is_box) {
        nd_vec3x4 projection = {
            nd_float4_abs(nd_vec3x4_dot(directions, nd_vec3x4_of(convex->planes[0].normal))),
            nd_float4_abs(nd_vec3x4_dot(directions, nd_vec3x4_of(convex->planes[2].normal))),
            nd_float4_abs(nd_vec3x4_dot(directions, nd_vec3x4_of(convex->planes[4].normal)))};
        half_extent = nd_vec3x4_dot(projection, nd_vec3x4_of(convex->half_size));
    }
    for (int i = 1; !convex->is_box && i < convex->vertex_count; i++) {
        nd_float4 projection = nd_vec3x4_dot(directions, nd_vec3x4_of(convex->vertices[i]));
        *low = nd_float4_min(*low, projection);
        *high = nd_float4_max(*high, projection);
    }
    if (convex->cylinder_radius > 0) {
        nd_vec3 axis = nd_sub(convex->vertices[1], convex->vertices[0]);
        nd_vec3x4 radial = nd_vec3x4_add_scaled(directions, nd_vec3x4_of(axis),
                                                -nd_vec3x4_dot(directions, nd_vec3x4_of(axis)) /
                                                    nd_length_squared(axis));
        half_extent = convex->cylinder_radius * nd_float4_sqrt(nd_vec3x4_dot(radial, radial));
    }
    *low -= half_extent;
    *high += half_extent;
}

// The index of the vertex that is farthest along `direction`.
ND_INLINE int nd_support_index(const nd_convex *convex, nd_vec3 direction) {
    if (convex->vertex_count > 3) {
        return nd_polyhedron_support_index(convex, direction);
    }
    int best = 0;
    float best_projection = nd_dot(direction, convex->vertices[0]);
    for (int i = 1; i < convex->vertex_count; i++) {
        float projection = nd_dot(direction, convex->vertices[i]);
        best = projection > best_projection ? i : best;
        best_projection = nd_max(best_projection, projection);
    }
    return best;
}

// The support function: the point of the core that is farthest along `direction`.
ND_INLINE nd_vec3 nd_support_point(const nd_convex *convex, nd_vec3 direction) {
    nd_vec3 vertex = convex->vertices[nd_support_index(convex, direction)];
    if (convex->cylinder_radius == 0) {
        return vertex;
    }
    // The radial part is taken twice. When `direction` is along the axis, the first result is only
    // rounding error, and may point anywhere.
    nd_vec3 outward = nd_normalize_or(nd_radial_part(convex, direction), ND_ZERO);
    return nd_add_scaled(vertex, nd_radial_part(convex, outward), convex->cylinder_radius);
}

// The gap between two cores along the unit vector `normal`, which points from A toward B.
ND_INLINE float nd_gap_along(const nd_convex *a, const nd_convex *b, nd_vec3 normal) {
    return -nd_support_distance(b, nd_negate(normal)) - nd_support_distance(a, normal);
}

// Finds the nearest points of two segments, either of which may be a single point. The method is in
// Ericson, Real-Time Collision Detection, 5.1.9. In the code, s and t are the fractions along
// segments A and B.
ND_INLINE void nd_nearest_on_segments(nd_vec3 a0, nd_vec3 a1, nd_vec3 b0, nd_vec3 b1, nd_vec3 *on_a,
                                      nd_vec3 *on_b) {
    nd_vec3 a = nd_sub(a1, a0), b = nd_sub(b1, b0), offset = nd_sub(b0, a0);
    float aa = nd_dot(a, a), bb = nd_dot(b, b), ab = nd_dot(a, b);
    float a_offset = nd_dot(a, offset), b_offset = nd_dot(b, offset);
    nd_vec3 cross = nd_cross(a, b);
    float cross_squared = nd_length_squared(cross);
    float s = cross_squared > 1e-10f * aa * bb
                  ? nd_clamp(nd_dot(nd_cross(offset, b), cross) / cross_squared, 0, 1)
                  : 0;
    float t = bb > 0 ? nd_clamp((s * ab - b_offset) / bb, 0, 1) : 0;
    s = aa > 0 ? nd_clamp((t * ab + a_offset) / aa, 0, 1) : 0;
    *on_a = nd_add_scaled(a0, a, s);
    *on_b = nd_add_scaled(b0, b, t);
}

#endif
