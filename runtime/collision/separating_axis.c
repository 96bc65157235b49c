// Finds the separating axis of each kind of pair. Spheres and capsules use nearest points.
// Polyhedra use the separating axis test (SAT): A's faces, then B's faces, then pairs of edges.
//
// Except in nd_find_separating_axis itself, gaps here are between the cores, without the radii.
#include "separating_axis.h"

#include "box_axis.h"
#include "cylinder_axis.h"
#include "edge_axis.h"
#include "triangle_edges.h"

// Two points closer than this, in metres, give no reliable direction.
#define COINCIDENT_DISTANCE 1e-6f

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

// The point of a box that is nearest to `point`.
static nd_vec3 clamp_to_box(const nd_convex *box, nd_vec3 point) {
    const nd_mat3 axes = {box->planes[0].normal, box->planes[2].normal, box->planes[4].normal};
    nd_vec3 local = nd_apply_transposed(&axes, nd_sub(point, box->center));
    local = nd_vec3_min(nd_vec3_max(local, nd_negate(box->half_size)), box->half_size);
    return nd_add(box->center, nd_apply(&axes, local));
}

// The separating axis test for a triangle `a` and a polyhedron.
static nd_axis triangle_polyhedron_axis(const nd_convex *a, const nd_convex *b, float max_gap) {
    nd_axis face = nd_best_face(a, b);
    if (face.gap > max_gap ||
        (!b->is_box &&
         nd_face_is_best(a, &face, b->vertices[nd_support_index(b, nd_negate(face.normal))]))) {
        return face;
    }
    nd_axis best = nd_better_face(face, nd_best_face(b, a));
    if (best.gap <= max_gap) {
        (b->is_box ? nd_try_triangle_box_edges : nd_try_triangle_hull_edges)(a, b, &best);
    }
    return best;
}

// The separating axis test for a hull and another polyhedron, in either order.
static nd_axis axis_between_polyhedra(const nd_convex *a, const nd_convex *b, float max_gap) {
    nd_probes in_a, in_b;
    nd_axis face_a = nd_probe_faces(a, b, -FLT_MAX, max_gap, &in_b);
    if (face_a.gap > max_gap) {
        return face_a;
    }
    nd_axis face_b = nd_probe_faces(b, a, face_a.gap, max_gap, &in_a),
            best = nd_better_face(face_a, face_b);
    if (best.gap > max_gap ||
        (face_a.gap >= 0 && in_b.count > 0 && nd_is_over_face(a, face_a.face, in_b.points[0])) ||
        (face_b.gap >= 0 && in_a.count > 0 && nd_is_over_face(b, face_b.face, in_a.points[0]))) {
        return best;
    }
    // A box's corners may be far from the contact, so its probe is taken near the hull's.
    if (a->is_box) {
        in_a = (nd_probes){{clamp_to_box(a, in_b.points[0])}, 1};
    } else if (b->is_box) {
        in_b = (nd_probes){{clamp_to_box(b, in_a.points[0])}, 1};
    }
    nd_try_edge_pairs(a, &in_a, b, &in_b, &best);
    return best;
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
    if (a->vertex_count > 3) {
        return nd_segment_edge_axis(a, b->vertices[0], b->vertices[1]);
    }
    nd_vec3 direction = nd_sub(b->vertices[1], b->vertices[0]);
    nd_axis best = {.gap = -FLT_MAX};
    for (int i = 0; i < 3; i++) {
        nd_vec3 start = a->vertices[i], end = a->vertices[(i + 1) % 3];
        nd_vec3 normal =
            nd_normalize_or(nd_cross(nd_sub(end, start), direction), a->planes[0].normal);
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
    nd_axis face = nd_best_face(a, b);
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
    float preference = b->vertex_count == 2 ? ND_AXIS_PREFERENCE / 100 : -COINCIDENT_DISTANCE;
    return edge.gap > face.gap + preference ? edge : face;
}

nd_axis nd_find_separating_axis(const nd_convex *a, const nd_convex *b, float max_gap) {
    if (a->is_box && b->is_box) {
        return nd_axis_between_boxes(a, b, max_gap);
    }
    float radii = a->radius + b->radius;
    nd_axis axis = a->cylinder_radius > 0 || b->cylinder_radius > 0
                       ? nd_axis_with_cylinder(a, b, max_gap + radii)
                   : a->face_count == 0   ? axis_between_segments(a, b)
                   : b->face_count == 0   ? polyhedron_segment_axis(a, b, max_gap + radii)
                   : a->vertex_count == 3 ? triangle_polyhedron_axis(a, b, max_gap)
                                          : axis_between_polyhedra(a, b, max_gap);
    axis.gap -= radii;
    return axis;
}

// Returns the first face of `owner` that `other` only brushes, as nd_prefer_sliding_face describes,
// and sets `*gap`. Returns -1 if there is none. `normal` and `travel` are those of `other`.
static int find_sliding_face(const nd_convex *owner, const nd_convex *other, nd_vec3 normal,
                             nd_vec3 travel, float depth, float *gap) {
    float max_closing = -nd_dot(normal, travel) / 4;
    // No face has a wider gap than it has to any one point of `other`.
    nd_vec3 probe = other->is_box ? other->center : nd_support_point(other, nd_negate(normal));
    for (int i = 0; i < owner->face_count; i += 4) {
        int first = nd_pack_start(i, owner->face_count);
        nd_plane4 planes = nd_plane4_load(owner->planes + first);
        nd_float4 closing = -nd_vec3x4_dot(planes.normal, nd_vec3x4_of(travel)),
                  min_gap = nd_float4_max(closing, nd_float4_of(0)) - depth;
        for (unsigned lanes = nd_mask4_bits(
                 (closing < max_closing) & (nd_plane4_distance(planes, probe) > min_gap) &
                 (nd_float4_abs(nd_vec3x4_dot(planes.normal, nd_vec3x4_of(normal))) < 0.5f));
             lanes != 0; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            nd_plane plane = owner->planes[first + lane];
            *gap = -nd_support_distance(other, nd_negate(plane.normal)) - plane.offset;
            if (*gap > min_gap[lane]) {
                return first + lane;
            }
        }
    }
    return -1;
}

void nd_prefer_sliding_face(const nd_convex *a, const nd_convex *b, nd_vec3 travel, float depth,
                            nd_axis *axis) {
    float gap;
    int face = find_sliding_face(a, b, axis->normal, travel, depth, &gap);
    if (face >= 0) {
        *axis = (nd_axis){a->planes[face].normal, gap, ND_AXIS_FACE_A, .face = face};
        return;
    }
    face = find_sliding_face(b, a, nd_negate(axis->normal), nd_negate(travel), depth, &gap);
    if (face >= 0) {
        *axis = (nd_axis){nd_negate(b->planes[face].normal), gap, ND_AXIS_FACE_B, .face = face};
    }
}
