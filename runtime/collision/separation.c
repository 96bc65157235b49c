// Finding the separating axis: nearest points for round shapes, and for polyhedra the separating
// axis test, with edge pairs pruned by their arcs on the Gauss map (Gregorius, GDC 2013).
#include "separation.h"

#include "gjk.h"
#include "triangle_edges.h"

// An axis replaces an earlier kind only if its gap is wider by this much, in metres. Faces give
// steadier manifolds than edges, and rounding must not flip the choice from tick to tick.
#define AXIS_PREFERENCE 2e-4f

// Nearer than this, in metres, two points give no reliable direction.
#define COINCIDENT 1e-6f

// The squared sine, about 0.06 degrees, under which two edges have no axis across them.
#define PARALLEL 1e-6f

static nd_vec3 last_vertex(const nd_convex *convex) {
    return convex->vertices[convex->vertex_count - 1];
}

static nd_axis between_round_shapes(const nd_convex *a, const nd_convex *b) {
    nd_axis axis = {.kind = ND_AXIS_POINTS};
    nd_nearest_on_segments(a->vertices[0], last_vertex(a), b->vertices[0], last_vertex(b),
                           &axis.on_a, &axis.on_b);
    nd_vec3 apart = nd_sub(axis.on_b, axis.on_a);
    axis.gap = nd_length(apart);
    if (axis.gap > COINCIDENT) {
        axis.normal = nd_scale(apart, 1 / axis.gap);
        return axis;
    }
    // The cores meet. The way out is across both.
    nd_vec3 along_a = nd_sub(last_vertex(a), a->vertices[0]),
            along_b = nd_sub(last_vertex(b), b->vertices[0]);
    nd_vec3 either = nd_normalize_or(along_a, nd_normalize_or(along_b, (nd_vec3){1, 0, 0}));
    axis.normal = nd_normalize_or(nd_cross(along_a, along_b), nd_perpendicular(either));
    return axis;
}

// Opposite faces share an axis, and the three axes go side by side.
static nd_axis best_face_of_box(const nd_convex *box, const nd_convex *other) {
    const nd_plane *p = box->planes;
    nd_quad3 axes = nd_quad3_gather(p[0].normal, p[2].normal, p[4].normal, p[4].normal);
    nd_quad low, high;
    nd_convex_spans(other, axes, &low, &high);
    nd_quad before = low - (nd_quad){p[0].offset, p[2].offset, p[4].offset, p[4].offset},
            behind = -high - (nd_quad){p[1].offset, p[3].offset, p[5].offset, p[5].offset},
            gaps = nd_quad_max(before, behind);
    int axis = gaps[1] > gaps[0];
    axis = gaps[2] > nd_max(gaps[0], gaps[1]) ? 2 : axis;
    int face = 2 * axis + (behind[axis] > before[axis]);
    return (nd_axis){p[face].normal, gaps[axis], ND_AXIS_FACE_A, .face = face};
}

// The face of `owner` that `other` is farthest in front of. The normal is that face's.
ND_INLINE nd_axis best_face(const nd_convex *owner, const nd_convex *other, float enough) {
    if (owner->is_box) {
        return best_face_of_box(owner, other);
    }
    nd_axis axis = {.gap = -FLT_MAX, .kind = ND_AXIS_FACE_A};
    for (int face = 0; face < owner->face_count && axis.gap <= enough; face++) {
        nd_plane plane = owner->planes[face];
        float gap = -nd_convex_extent(other, nd_negate(plane.normal)) - plane.offset;
        axis.face = gap > axis.gap ? face : axis.face;
        axis.gap = nd_max(axis.gap, gap);
    }
    axis.normal = owner->planes[axis.face].normal;
    return axis;
}

// The edges of a shape that might hold the best axis, with those too far in front of a face of the
// other shape left out.
typedef struct edge_list {
    const nd_edge *edges[ND_MAX_HULL_EDGES];
    int count;
} edge_list;

static void list_edges_near(edge_list *list, const nd_convex *convex, nd_plane plane, float reach) {
    bool close[ND_MAX_HULL_VERTICES];
    for (int i = 0; i < convex->vertex_count; i++) {
        close[i] = nd_plane_distance(plane, convex->vertices[i]) <= reach;
    }
    list->count = 0;
    for (int i = 0; i < convex->edge_count; i++) {
        const nd_edge *edge = &convex->edges[i];
        list->edges[list->count] = edge;
        list->count +=
            close[edge->ends[0]] |
            close[edge->ends[1]]; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
    }
}

// An edge of any shape: where it starts, its length as a vector, and the way to its two wings.
typedef struct loose_edge {
    nd_vec3 start, along, wings[2];
} loose_edge;

// Tries one edge against the edges of a solid. Their common normal is an axis only if both edges
// are outermost along it. For the solid that means it lies between the edge's two face normals, so
// it is built from those, which holds up even when the edges are nearly parallel.
// The normal in `best` points out of the solid, and `on_a` is the solid's point.
static void try_edge(const nd_convex *solid, const edge_list *list, const loose_edge *other,
                     nd_axis *best) {
    for (int i = 0; i < list->count; i++) {
        const nd_edge *edge = list->edges[i];
        nd_vec3 left = solid->planes[edge->faces[0]].normal,
                right = solid->planes[edge->faces[1]].normal;
        float tilt_left = nd_dot(left, other->along), tilt_right = nd_dot(right, other->along);
        if (tilt_left * tilt_right >= 0) {
            continue;
        }
        float share = tilt_left / (tilt_left - tilt_right);
        nd_vec3 normal = nd_lerp(left, right, share);
        if (nd_dot(normal, other->wings[0]) < 0 || nd_dot(normal, other->wings[1]) < 0) {
            continue;
        }
        normal = nd_normalize_or(normal, left);
        nd_vec3 start = solid->vertices[edge->ends[0]];
        float gap = nd_dot(normal, nd_sub(other->start, start));
        if (gap > best->gap) {
            *best = (nd_axis){normal, gap, ND_AXIS_POINTS, .edge_a = (int)(edge - solid->edges)};
            nd_nearest_on_segments(start, solid->vertices[edge->ends[1]], other->start,
                                   nd_add(other->start, other->along), &best->on_a, &best->on_b);
        }
    }
}

// `solid` must not be a triangle: its two faces have no arc between them.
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
        loose_edge loose = {start,
                            nd_sub(v[edge->ends[1]], start),
                            {nd_sub(v[edge->wings[0]], start), nd_sub(v[edge->wings[1]], start)}};
        try_edge(solid, &solid_edges, &loose, &best);
    }
    return best;
}

// The best of the nine axes across an edge of a box and one of a triangle, three at a time, in the
// box's frame. Its points are found only if its gap is over `least`.
static nd_axis across_triangle_and_box(const nd_convex *triangle, const nd_convex *box,
                                       float least) {
    const nd_mat3 axes = {box->planes[0].normal, box->planes[2].normal, box->planes[4].normal};
    nd_vec3 v[3];
    for (int k = 0; k < 3; k++) {
        v[k] = nd_apply_transposed(&axes, nd_sub(triangle->vertices[k], box->center));
    }
    nd_quad3 starts = nd_quad3_gather(v[0], v[1], v[2], v[0]),
             edges = nd_quad3_sub(nd_quad3_gather(v[1], v[2], v[0], v[1]), starts),
             wings = nd_quad3_sub(nd_quad3_gather(v[2], v[0], v[1], v[2]), starts);
    const nd_quad start[3] = {starts.x, starts.y, starts.z}, along[3] = {edges.x, edges.y, edges.z},
                  wing[3] = {wings.x, wings.y, wings.z};
    const float half[3] = {box->half_size.x, box->half_size.y, box->half_size.z};
    nd_quad gaps[3], scales[3], widest = nd_quad_of(-FLT_MAX),
                                parallel = PARALLEL * nd_quad3_dot(edges, edges);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        // The axis is (-along[k], along[j]) in j and k, turned so that the triangle is behind it.
        int j = (i + 1) % 3, k = (i + 2) % 3;
        nd_quad squared = along[j] * along[j] + along[k] * along[k],
                scale = 1 / nd_quad_sqrt(squared);
        scales[i] = nd_quad_select(along[j] * wing[k] > along[k] * wing[j], -scale, scale);
        gaps[i] = nd_quad_select(
            squared > parallel,
            (along[k] * start[j] - along[j] * start[k]) * scales[i] -
                (nd_quad_abs(along[k]) * half[j] + nd_quad_abs(along[j]) * half[k]) * scale,
            nd_quad_of(-FLT_MAX));
        widest = nd_quad_max(widest, gaps[i]);
    }
    float gap = nd_largest((nd_vec3){widest[0], widest[1], widest[2]});
    if (!(gap > least)) {
        return (nd_axis){.gap = -FLT_MAX};
    }
    int found = __builtin_ctz(nd_quad_bits(gaps[0] == gap) | nd_quad_bits(gaps[1] == gap) << 4 |
                              nd_quad_bits(gaps[2] == gap) << 8),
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

static nd_axis between_polyhedra(const nd_convex *a, const nd_convex *b, float enough) {
    nd_axis face_a = best_face(a, b, enough);
    if (face_a.gap > enough) {
        return face_a;
    }
    nd_axis face_b = nd_reverse_axis(best_face(b, a, enough));
    face_b.kind = ND_AXIS_FACE_B;
    nd_axis best = face_b.gap > face_a.gap + AXIS_PREFERENCE ? face_b : face_a;
    if (best.gap > enough) {
        return best;
    }
    // The edges that give a better axis pass within its gap of the other shape.
    float reach = nd_max(enough, -best.gap) + AXIS_PREFERENCE;
    nd_plane plane_a = a->planes[face_a.face], plane_b = b->planes[face_b.face];
    nd_axis edges = a->vertex_count > 3 ? best_edge_pair(a, plane_a, b, plane_b, reach)
                    : b->is_box         ? across_triangle_and_box(a, b, best.gap + AXIS_PREFERENCE)
                                : nd_reverse_axis(best_edge_pair(b, plane_b, a, plane_a, reach));
    return edges.gap > best.gap + AXIS_PREFERENCE ? edges : best;
}

// Sets the axis's points and edge, and returns the square of their distance, or FLT_MAX.
static float find_nearest_edge(const nd_convex *a, nd_vec3 start, nd_vec3 end, nd_axis *axis) {
    if (a->vertex_count == 3) {
        nd_edges edges = nd_edges_of(a->vertices);
        axis->edge_a = nd_nearest_on_edges(&edges, start, end, &axis->on_a, &axis->on_b);
        return nd_distance_squared(axis->on_a, axis->on_b);
    }
    bool facing[ND_MAX_HULL_FACES];
    for (int face = 0; face < a->face_count; face++) {
        facing[face] = nd_max(nd_plane_distance(a->planes[face], start),
                              nd_plane_distance(a->planes[face], end)) >= 0;
    }
    float least = FLT_MAX;
    for (int i = 0; i < a->edge_count; i++) {
        const nd_edge *edge = &a->edges[i];
        if (!facing[edge->faces[0]] &&
            !facing[edge->faces[1]]) { // NOLINT(clang-analyzer-core.uninitialized.Branch)
            continue;
        }
        nd_vec3 on_a, on_b;
        nd_nearest_on_segments(a->vertices[edge->ends[0]], a->vertices[edge->ends[1]], start, end,
                               &on_a, &on_b);
        float squared = nd_distance_squared(on_a, on_b);
        if (squared < least) {
            least = squared;
            axis->on_a = on_a;
            axis->on_b = on_b;
            axis->edge_a = i;
        }
    }
    return least;
}

// The direction from the nearest edge of `a` to the point or segment `b`, as an axis.
static nd_axis nearest_edge(const nd_convex *a, const nd_convex *b) {
    nd_axis axis = {.gap = -FLT_MAX, .kind = ND_AXIS_POINTS};
    float least = find_nearest_edge(a, b->vertices[0], last_vertex(b), &axis);
    if (least > COINCIDENT * COINCIDENT && least < FLT_MAX) {
        float distance = sqrtf(least);
        axis.normal = nd_scale(nd_sub(axis.on_b, axis.on_a), 1 / distance);
        // The distance counts only if the direction parts the cores. It does not when the segment
        // runs through `a`, or is nearer to the middle of a face.
        float parting = nd_gap_along(a, b, axis.normal);
        axis.gap = parting > 0.9f * distance ? distance : parting;
    }
    return axis;
}

// The best axis across both a segment that runs through `a` and one of `a`'s edges.
static nd_axis piercing_segment(const nd_convex *a, const nd_convex *b) {
    loose_edge segment = {.start = b->vertices[0], .along = nd_sub(b->vertices[1], b->vertices[0])};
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
            nd_normalize_or(nd_cross(nd_sub(end, start), segment.along), a->planes[0].normal);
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

static nd_axis polyhedron_and_round(const nd_convex *a, const nd_convex *b, float enough) {
    nd_axis face = best_face(a, b, enough);
    if (face.gap > enough) {
        return face;
    }
    nd_vec3 nearest_end = b->vertices[nd_convex_support(b, nd_negate(face.normal))];
    if (face.gap >= 0 && nd_face_covers(a, face.face, nearest_end)) {
        return face;
    }
    nd_axis edge = nearest_edge(a, b);
    if (edge.gap <= 0 && face.gap <= 0 && b->vertex_count == 2) {
        edge = piercing_segment(a, b);
    }
    // A point that the face does not cover is off its side, however slightly. A segment may still
    // lie along it.
    float preference = b->vertex_count == 2 ? AXIS_PREFERENCE / 100 : -COINCIDENT;
    return edge.gap > face.gap + preference ? edge : face;
}

// A cylinder's caps, and the line from its axis toward the other shape.
static void try_cylinder_axes(const nd_convex *a, const nd_convex *b, const nd_convex *cylinder,
                              nd_axis *best) {
    nd_vec3 along = nd_normalize_or(nd_sub(cylinder->vertices[1], cylinder->vertices[0]), ND_ZERO);
    nd_vec3 apart =
        nd_sub(nd_add(b->vertices[0], last_vertex(b)), nd_add(a->vertices[0], last_vertex(a)));
    nd_vec3 across = a->face_count > 0
                         ? nd_across_cylinder(cylinder, best->normal)
                         : nd_across_cylinder(cylinder, nd_length_squared(apart) > 0
                                                            ? between_round_shapes(a, b).normal
                                                            : apart);
    const nd_vec3 normals[] = {along, nd_negate(along),
                               nd_normalize_or(across, nd_perpendicular(along))};
    for (int i = 0; i < 3; i++) {
        float gap = nd_gap_along(a, b, normals[i]);
        if (gap > best->gap + (best->kind == ND_AXIS_FACE_A ? AXIS_PREFERENCE : 0)) {
            *best = (nd_axis){normals[i], gap, .kind = ND_AXIS_POINTS};
        }
    }
}

// A curved rim has no short list of axes to try. So the flat and straight ones go first, being
// exact, and a search improves on them only if it finds something clearly better.
static nd_axis with_a_cylinder(const nd_convex *a, const nd_convex *b, float enough) {
    nd_axis best = {.gap = -FLT_MAX, .kind = ND_AXIS_POINTS};
    if (a->face_count > 0) {
        best = best_face(a, b, enough);
        bool shallow = best.gap > -AXIS_PREFERENCE;
        if (best.gap > enough ||
            (shallow &&
             nd_face_covers(a, best.face, nd_convex_farthest(b, nd_negate(best.normal))))) {
            return best;
        }
    }
    for (int side = 0; side < 2; side++) {
        const nd_convex *shape = side ? b : a;
        if (shape->girth > 0) {
            try_cylinder_axes(a, b, shape, &best);
        }
    }
    if (best.gap > enough) {
        return best;
    }
    nd_witness found = nd_refine_axis(a, b, best.normal);
    if (found.gap > best.gap + AXIS_PREFERENCE / 10) {
        best = (nd_axis){found.normal, found.gap, .kind = ND_AXIS_POINTS};
    }
    best.on_a = found.on_a;
    best.on_b = found.on_b;
    return best;
}

nd_axis nd_find_axis(const nd_convex *a, const nd_convex *b, float enough) {
    float radii = a->radius + b->radius;
    nd_axis axis = a->girth > 0 || b->girth > 0 ? with_a_cylinder(a, b, enough + radii)
                   : a->face_count == 0         ? between_round_shapes(a, b)
                   : b->face_count == 0         ? polyhedron_and_round(a, b, enough + radii)
                                                : between_polyhedra(a, b, enough);
    axis.gap -= radii;
    return axis;
}

void nd_prefer_passing_face(const nd_convex *a, const nd_convex *b, nd_vec3 travel, float depth,
                            nd_axis *axis) {
    float least_closing = -nd_dot(axis->normal, travel) / 4;
    nd_vec3 head_on = axis->normal;
    for (int face = 0; face < a->face_count + b->face_count; face++) {
        bool on_a = face < a->face_count;
        int own = on_a ? face : face - a->face_count;
        nd_plane plane = (on_a ? a : b)->planes[own];
        nd_vec3 normal = on_a ? plane.normal : nd_negate(plane.normal);
        float closing = -nd_dot(normal, travel);
        if (closing < least_closing && fabsf(nd_dot(normal, head_on)) < 0.5f) {
            float gap = -nd_convex_extent(on_a ? b : a, nd_negate(plane.normal)) - plane.offset;
            if (gap - nd_max(closing, 0) > -depth) {
                *axis = (nd_axis){normal, gap, on_a ? ND_AXIS_FACE_A : ND_AXIS_FACE_B, .face = own};
                return;
            }
        }
    }
}
