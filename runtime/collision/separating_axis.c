// Finds the separating axis of each kind of pair. Spheres and capsules use nearest points.
// Polyhedra use the separating axis test (SAT), with edge pairs pruned by their arcs on the Gauss
// map (Gregorius, GDC 2013). Cylinders use GJK.
//
// Except in nd_find_separating_axis itself, gaps here are between the cores, without the radii.
#include "separating_axis.h"

#include "gjk.h"
#include "triangle_edges.h"

// An axis replaces one of an earlier kind only if its gap is wider by this, in metres. Faces give
// steadier manifolds than edges, and rounding must not flip the choice from tick to tick.
#define AXIS_PREFERENCE 2e-4f

// Two points closer than this, in metres, give no reliable direction.
#define COINCIDENT_DISTANCE 1e-6f

// Two edges are parallel, and their cross product is no axis, if the squared sine of their angle is
// under this (about 0.06 degrees).
#define PARALLEL_SINE_SQUARED 1e-6f

static nd_vec3 last_vertex(const nd_convex *convex) {
    return convex->vertices[convex->vertex_count - 1];
}

// The axis between two cores that are each a point or a segment.
static nd_axis axis_between_segments(const nd_convex *a, const nd_convex *b) {
    nd_axis axis = {.kind = ND_AXIS_POINTS};
    nd_nearest_on_segments(a->vertices[0], last_vertex(a), b->vertices[0], last_vertex(b),
                           &axis.on_a, &axis.on_b);
    nd_vec3 offset = nd_sub(axis.on_b, axis.on_a);
    axis.gap = nd_length(offset);
    if (axis.gap > COINCIDENT_DISTANCE) {
        axis.normal = nd_scale(offset, 1 / axis.gap);
        return axis;
    }
    // The cores intersect, so they are separated along a direction perpendicular to both.
    nd_vec3 direction_a = nd_sub(last_vertex(a), a->vertices[0]),
            direction_b = nd_sub(last_vertex(b), b->vertices[0]);
    nd_vec3 either = nd_normalize_or(direction_a, nd_normalize_or(direction_b, (nd_vec3){1, 0, 0}));
    axis.normal = nd_normalize_or(nd_cross(direction_a, direction_b), nd_perpendicular(either));
    return axis;
}

// The same as best_face, for a box. Opposite faces share an axis, so one SIMD projection covers all
// six.
static nd_axis best_face_of_box(const nd_convex *box, const nd_convex *other) {
    const nd_plane *p = box->planes;
    nd_vec3x4 axes = nd_vec3x4_gather(p[0].normal, p[2].normal, p[4].normal, p[4].normal);
    nd_float4 low, high;
    nd_convex_project4(other, axes, &low, &high);
    nd_float4 positive_gaps = low - (nd_float4){p[0].offset, p[2].offset, p[4].offset, p[4].offset},
              negative_gaps =
                  -high - (nd_float4){p[1].offset, p[3].offset, p[5].offset, p[5].offset},
              gaps = nd_float4_max(positive_gaps, negative_gaps);
    int axis = gaps[1] > gaps[0];
    axis = gaps[2] > nd_max(gaps[0], gaps[1]) ? 2 : axis;
    int face = 2 * axis + (negative_gaps[axis] > positive_gaps[axis]);
    return (nd_axis){p[face].normal, gaps[axis], ND_AXIS_FACE_A, .face = face};
}

// The face of `owner` that `other` is farthest in front of, as an axis with that face's normal.
ND_INLINE nd_axis best_face(const nd_convex *owner, const nd_convex *other, float max_gap) {
    if (owner->is_box) {
        return best_face_of_box(owner, other);
    }
    nd_axis axis = {.gap = -FLT_MAX, .kind = ND_AXIS_FACE_A};
    for (int face = 0; face < owner->face_count && axis.gap <= max_gap; face++) {
        nd_plane plane = owner->planes[face];
        float gap = -nd_support_distance(other, nd_negate(plane.normal)) - plane.offset;
        axis.face = gap > axis.gap ? face : axis.face;
        axis.gap = nd_max(axis.gap, gap);
    }
    axis.normal = owner->planes[axis.face].normal;
    return axis;
}

// The edges of a shape that might give the best axis.
typedef struct edge_list {
    const nd_edge *edges[ND_MAX_HULL_EDGES];
    int count;
} edge_list;

// Lists the edges that have an end no farther than `reach` in front of `plane`.
static void list_edges_near(edge_list *list, const nd_convex *convex, nd_plane plane, float reach) {
    bool close[ND_MAX_HULL_VERTICES];
    for (int i = 0; i < convex->vertex_count; i++) {
        close[i] = nd_plane_distance(plane, convex->vertices[i]) <= reach;
    }
    list->count = 0;
    for (int i = 0; i < convex->edge_count; i++) {
        const nd_edge *edge = &convex->edges[i];
        list->edges[list->count] = edge;
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult)
        list->count += close[edge->ends[0]] | close[edge->ends[1]];
    }
}

// An edge of any shape: its start, the vector to its end, and the vectors from its start to an
// off-edge vertex of each of its two faces. For a lone segment, those last two are zero.
typedef struct edge_vectors {
    nd_vec3 start, direction, to_opposite[2];
} edge_vectors;

// Tests the edge `other` against the listed edges of a solid, and updates `best`. The normal in
// `best` points out of the solid, and `on_a` is the point on the solid.
//
// The common normal of two edges is an axis only if both edges are outermost along it. For the
// solid, that means the normal lies between those of the edge's two faces. So it is interpolated
// from those two, which stays accurate even when the edges are nearly parallel.
static void try_edge(const nd_convex *solid, const edge_list *list, const edge_vectors *other,
                     nd_axis *best) {
    for (int i = 0; i < list->count; i++) {
        const nd_edge *edge = list->edges[i];
        nd_vec3 left = solid->planes[edge->faces[0]].normal,
                right = solid->planes[edge->faces[1]].normal;
        float tilt_left = nd_dot(left, other->direction),
              tilt_right = nd_dot(right, other->direction);
        if (tilt_left * tilt_right >= 0) {
            continue;
        }
        float fraction = tilt_left / (tilt_left - tilt_right);
        nd_vec3 normal = nd_lerp(left, right, fraction);
        if (nd_dot(normal, other->to_opposite[0]) < 0 ||
            nd_dot(normal, other->to_opposite[1]) < 0) {
            continue;
        }
        normal = nd_normalize_or(normal, left);
        nd_vec3 start = solid->vertices[edge->ends[0]];
        float gap = nd_dot(normal, nd_sub(other->start, start));
        if (gap > best->gap) {
            *best = (nd_axis){normal, gap, ND_AXIS_POINTS, .edge_a = (int)(edge - solid->edges)};
            nd_nearest_on_segments(start, solid->vertices[edge->ends[1]], other->start,
                                   nd_add(other->start, other->direction), &best->on_a,
                                   &best->on_b);
        }
    }
}

// The best axis between an edge of each shape. Only edges within `reach` of the opposing shape's
// best face are tried. `solid` must not be a triangle, whose two faces have no arc between them on
// the Gauss map.
static nd_axis best_edge_pair(const nd_convex *solid, nd_plane solid_face, const nd_convex *other,
                              nd_plane other_face, float reach) {
    edge_list solid_edges, other_edges;
    list_edges_near(&other_edges, other, solid_face, reach);
    list_edges_near(&solid_edges, solid, other_face, reach);
    nd_axis best = {.gap = -FLT_MAX};
    for (int i = 0; i < other_edges.count; i++) {
        const nd_edge *edge = other_edges.edges[i];
        const nd_vec3 *v = other->vertices;
        nd_vec3 start = v[edge->ends[0]];
        edge_vectors vectors = {start,
                                nd_sub(v[edge->ends[1]], start),
                                {nd_sub(v[edge->opposite_vertices[0]], start),
                                 nd_sub(v[edge->opposite_vertices[1]], start)}};
        try_edge(solid, &solid_edges, &vectors, &best);
    }
    return best;
}

// The best of the nine axes between an edge of a triangle and an edge of a box, tested three at a
// time in the box's space. If none has a gap over `min_gap`, the result's gap is -FLT_MAX.
static nd_axis triangle_box_edge_axis(const nd_convex *triangle, const nd_convex *box,
                                      float min_gap) {
    const nd_mat3 axes = {box->planes[0].normal, box->planes[2].normal, box->planes[4].normal};
    nd_vec3 v[3];
    for (int k = 0; k < 3; k++) {
        v[k] = nd_apply_transposed(&axes, nd_sub(triangle->vertices[k], box->center));
    }
    nd_vec3x4 starts = nd_vec3x4_gather(v[0], v[1], v[2], v[0]),
              edges = nd_vec3x4_sub(nd_vec3x4_gather(v[1], v[2], v[0], v[1]), starts),
              to_opposites = nd_vec3x4_sub(nd_vec3x4_gather(v[2], v[0], v[1], v[2]), starts);
    const nd_float4 start[3] = {starts.x, starts.y, starts.z},
                    along[3] = {edges.x, edges.y, edges.z},
                    to_opposite[3] = {to_opposites.x, to_opposites.y, to_opposites.z};
    const float half[3] = {box->half_size.x, box->half_size.y, box->half_size.z};
    nd_float4 gaps[3], scales[3], widest = nd_float4_of(-FLT_MAX),
                                  parallel = PARALLEL_SINE_SQUARED * nd_vec3x4_dot(edges, edges);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        // The axis has the components -along[k] and along[j] on the box's axes j and k. Its sign is
        // chosen so that the triangle is behind it.
        int j = (i + 1) % 3, k = (i + 2) % 3;
        nd_float4 squared = along[j] * along[j] + along[k] * along[k],
                  scale = 1 / nd_float4_sqrt(squared);
        scales[i] =
            nd_float4_select(along[j] * to_opposite[k] > along[k] * to_opposite[j], -scale, scale);
        gaps[i] = nd_float4_select(
            squared > parallel,
            (along[k] * start[j] - along[j] * start[k]) * scales[i] -
                (nd_float4_abs(along[k]) * half[j] + nd_float4_abs(along[j]) * half[k]) * scale,
            nd_float4_of(-FLT_MAX));
        widest = nd_float4_max(widest, gaps[i]);
    }
    float gap = nd_max_component((nd_vec3){widest[0], widest[1], widest[2]});
    if (!(gap > min_gap)) {
        return (nd_axis){.gap = -FLT_MAX};
    }
    int found = __builtin_ctz(nd_mask4_bits(gaps[0] == gap) | nd_mask4_bits(gaps[1] == gap) << 4 |
                              nd_mask4_bits(gaps[2] == gap) << 8),
        i = found / 4, j = (i + 1) % 3, k = (i + 2) % 3, edge = found % 4;
    const nd_vec3 sides[3] = {axes.x, axes.y, axes.z};
    float on_j = -along[k][edge] * scales[i][edge], on_k = along[j][edge] * scales[i][edge];
    nd_axis axis = {nd_add_scaled(nd_scale(sides[j], on_j), sides[k], on_k), gap,
                    .kind = ND_AXIS_POINTS};
    nd_vec3 middle = nd_add_scaled(nd_add_scaled(box->center, sides[j], -copysignf(half[j], on_j)),
                                   sides[k], -copysignf(half[k], on_k));
    nd_nearest_on_segments(nd_add_scaled(middle, sides[i], -half[i]),
                           nd_add_scaled(middle, sides[i], half[i]), triangle->vertices[edge],
                           triangle->vertices[(edge + 1) % 3], &axis.on_b, &axis.on_a);
    return axis;
}

// The separating axis test: A's faces, then B's faces, then pairs of edges.
static nd_axis axis_between_polyhedra(const nd_convex *a, const nd_convex *b, float max_gap) {
    nd_axis face_a = best_face(a, b, max_gap);
    if (face_a.gap > max_gap) {
        return face_a;
    }
    nd_axis face_b = nd_reverse_axis(best_face(b, a, max_gap));
    face_b.kind = ND_AXIS_FACE_B;
    nd_axis best = face_b.gap > face_a.gap + AXIS_PREFERENCE ? face_b : face_a;
    if (best.gap > max_gap) {
        return best;
    }
    // An edge can give a better axis only if it passes within this distance of the other shape.
    float reach = nd_max(max_gap, -best.gap) + AXIS_PREFERENCE;
    nd_plane plane_a = a->planes[face_a.face], plane_b = b->planes[face_b.face];
    nd_axis edges = a->vertex_count > 3 ? best_edge_pair(a, plane_a, b, plane_b, reach)
                    : b->is_box         ? triangle_box_edge_axis(a, b, best.gap + AXIS_PREFERENCE)
                                : nd_reverse_axis(best_edge_pair(b, plane_b, a, plane_a, reach));
    return edges.gap > best.gap + AXIS_PREFERENCE ? edges : best;
}

// Finds the edge of `a` that is nearest to a segment, and sets the axis's points and edge. Returns
// the squared distance, or FLT_MAX if the segment is behind every face.
static float find_nearest_edge(const nd_convex *a, nd_vec3 start, nd_vec3 end, nd_axis *axis) {
    if (a->vertex_count == 3) {
        nd_triangle_edges edges = nd_triangle_edges_of(a->vertices);
        axis->edge_a = nd_nearest_on_edges(&edges, start, end, &axis->on_a, &axis->on_b);
        return nd_distance_squared(axis->on_a, axis->on_b);
    }
    bool facing[ND_MAX_HULL_FACES];
    for (int face = 0; face < a->face_count; face++) {
        facing[face] = nd_max(nd_plane_distance(a->planes[face], start),
                              nd_plane_distance(a->planes[face], end)) >= 0;
    }
    float min_squared = FLT_MAX;
    for (int i = 0; i < a->edge_count; i++) {
        const nd_edge *edge = &a->edges[i];
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch)
        if (!facing[edge->faces[0]] && !facing[edge->faces[1]]) {
            continue;
        }
        nd_vec3 on_a, on_b;
        nd_nearest_on_segments(a->vertices[edge->ends[0]], a->vertices[edge->ends[1]], start, end,
                               &on_a, &on_b);
        float squared = nd_distance_squared(on_a, on_b);
        if (squared < min_squared) {
            min_squared = squared;
            axis->on_a = on_a;
            axis->on_b = on_b;
            axis->edge_a = i;
        }
    }
    return min_squared;
}

// The axis from the nearest edge of `a` to the point or segment `b`.
static nd_axis nearest_edge_axis(const nd_convex *a, const nd_convex *b) {
    nd_axis axis = {.gap = -FLT_MAX, .kind = ND_AXIS_POINTS};
    float min_squared = find_nearest_edge(a, b->vertices[0], last_vertex(b), &axis);
    if (min_squared > COINCIDENT_DISTANCE * COINCIDENT_DISTANCE && min_squared < FLT_MAX) {
        float distance = sqrtf(min_squared);
        axis.normal = nd_scale(nd_sub(axis.on_b, axis.on_a), 1 / distance);
        // The distance is the gap only if this direction separates the cores. It does not when the
        // segment passes through `a`, or is nearer to the interior of a face.
        float axis_gap = nd_gap_along(a, b, axis.normal);
        axis.gap = axis_gap > 0.9f * distance ? distance : axis_gap;
    }
    return axis;
}

// For a segment `b` that passes through `a`, the best axis perpendicular to both the segment and an
// edge of `a`.
static nd_axis piercing_segment_axis(const nd_convex *a, const nd_convex *b) {
    edge_vectors segment = {.start = b->vertices[0],
                            .direction = nd_sub(b->vertices[1], b->vertices[0])};
    nd_axis best = {.gap = -FLT_MAX};
    if (a->vertex_count > 3) {
        edge_list all;
        list_edges_near(&all, a, a->planes[0], FLT_MAX);
        try_edge(a, &all, &segment, &best);
        return best;
    }
    for (int i = 0; i < 3; i++) {
        nd_vec3 start = a->vertices[i], end = a->vertices[(i + 1) % 3];
        nd_vec3 normal =
            nd_normalize_or(nd_cross(nd_sub(end, start), segment.direction), a->planes[0].normal);
        normal = nd_dot(normal, nd_sub(a->vertices[(i + 2) % 3], start)) > 0 ? nd_negate(normal)
                                                                             : normal;
        float gap = nd_gap_along(a, b, normal);
        if (gap > best.gap) {
            best = (nd_axis){normal, gap, ND_AXIS_POINTS, .edge_a = i};
            nd_nearest_on_segments(start, end, b->vertices[0], b->vertices[1], &best.on_a,
                                   &best.on_b);
        }
    }
    return best;
}

// The axis between a polyhedron or triangle `a` and a point or segment `b`.
static nd_axis polyhedron_segment_axis(const nd_convex *a, const nd_convex *b, float max_gap) {
    nd_axis face = best_face(a, b, max_gap);
    if (face.gap > max_gap) {
        return face;
    }
    nd_vec3 nearest_end = b->vertices[nd_support_index(b, nd_negate(face.normal))];
    if (face.gap >= 0 && nd_is_over_face(a, face.face, nearest_end)) {
        return face;
    }
    nd_axis edge = nearest_edge_axis(a, b);
    if (edge.gap <= 0 && face.gap <= 0 && b->vertex_count == 2) {
        edge = piercing_segment_axis(a, b);
    }
    // A point that is not over the face belongs to an edge, however slightly it is outside. A
    // segment may still lie along the face, so for a segment the face is preferred.
    float preference = b->vertex_count == 2 ? AXIS_PREFERENCE / 100 : -COINCIDENT_DISTANCE;
    return edge.gap > face.gap + preference ? edge : face;
}

// Tries a cylinder's exact axes: the normals of its two caps, and the radial direction toward the
// other shape.
static void try_cylinder_axes(const nd_convex *a, const nd_convex *b, const nd_convex *cylinder,
                              nd_axis *best) {
    nd_vec3 axis = nd_normalize_or(nd_sub(cylinder->vertices[1], cylinder->vertices[0]), ND_ZERO);
    nd_vec3 offset =
        nd_sub(nd_add(b->vertices[0], last_vertex(b)), nd_add(a->vertices[0], last_vertex(a)));
    nd_vec3 radial = a->face_count > 0
                         ? nd_radial_part(cylinder, best->normal)
                         : nd_radial_part(cylinder, nd_length_squared(offset) > 0
                                                        ? axis_between_segments(a, b).normal
                                                        : offset);
    const nd_vec3 normals[] = {axis, nd_negate(axis),
                               nd_normalize_or(radial, nd_perpendicular(axis))};
    for (int i = 0; i < 3; i++) {
        float gap = nd_gap_along(a, b, normals[i]);
        if (gap > best->gap + (best->kind == ND_AXIS_FACE_A ? AXIS_PREFERENCE : 0)) {
            *best = (nd_axis){normals[i], gap, .kind = ND_AXIS_POINTS};
        }
    }
}

// A cylinder's curved rim has no finite list of axes. The exact axes of faces, caps and sides are
// therefore tried first, and GJK's result replaces them only if it is clearly better.
static nd_axis axis_with_cylinder(const nd_convex *a, const nd_convex *b, float max_gap) {
    nd_axis best = {.gap = -FLT_MAX, .kind = ND_AXIS_POINTS};
    if (a->face_count > 0) {
        best = best_face(a, b, max_gap);
        bool shallow = best.gap > -AXIS_PREFERENCE;
        if (best.gap > max_gap ||
            (shallow &&
             nd_is_over_face(a, best.face, nd_support_point(b, nd_negate(best.normal))))) {
            return best;
        }
    }
    for (int side = 0; side < 2; side++) {
        const nd_convex *shape = side ? b : a;
        if (shape->cylinder_radius > 0) {
            try_cylinder_axes(a, b, shape, &best);
        }
    }
    if (best.gap > max_gap) {
        return best;
    }
    nd_gjk_result found = nd_gjk_refine_axis(a, b, best.normal);
    if (found.gap > best.gap + AXIS_PREFERENCE / 10) {
        best = (nd_axis){found.normal, found.gap, .kind = ND_AXIS_POINTS};
    }
    best.on_a = found.on_a;
    best.on_b = found.on_b;
    return best;
}

nd_axis nd_find_separating_axis(const nd_convex *a, const nd_convex *b, float max_gap) {
    float radii = a->radius + b->radius;
    nd_axis axis = a->cylinder_radius > 0 || b->cylinder_radius > 0
                       ? axis_with_cylinder(a, b, max_gap + radii)
                   : a->face_count == 0 ? axis_between_segments(a, b)
                   : b->face_count == 0 ? polyhedron_segment_axis(a, b, max_gap + radii)
                                        : axis_between_polyhedra(a, b, max_gap);
    axis.gap -= radii;
    return axis;
}

void nd_prefer_sliding_face(const nd_convex *a, const nd_convex *b, nd_vec3 travel, float depth,
                            nd_axis *axis) {
    float max_closing = -nd_dot(axis->normal, travel) / 4;
    nd_vec3 original_normal = axis->normal;
    for (int face = 0; face < a->face_count + b->face_count; face++) {
        bool on_a = face < a->face_count;
        int index = on_a ? face : face - a->face_count;
        nd_plane plane = (on_a ? a : b)->planes[index];
        nd_vec3 normal = on_a ? plane.normal : nd_negate(plane.normal);
        float closing = -nd_dot(normal, travel);
        if (closing < max_closing && fabsf(nd_dot(normal, original_normal)) < 0.5f) {
            float gap = -nd_support_distance(on_a ? b : a, nd_negate(plane.normal)) - plane.offset;
            if (gap - nd_max(closing, 0) > -depth) {
                *axis =
                    (nd_axis){normal, gap, on_a ? ND_AXIS_FACE_A : ND_AXIS_FACE_B, .face = index};
                return;
            }
        }
    }
}
