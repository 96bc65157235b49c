// Generates contact points by clipping one shape's face or segment (the incident feature) against
// the sides of the other's face (the reference face), with the Sutherland-Hodgman algorithm.
#include "clip.h"

#include "cylinder_feature.h"

// When edges touch, a face beside them also gives points if its normal is within this cosine (about
// 11 degrees) of the contact normal. A shape that is tipping onto that face then meets it in time.
#define FLAT_COSINE 0.98f
// Two segments touch along their length if the squared sine of their angle is under this (about
// 6 degrees).
#define PARALLEL_SINE_SQUARED 0.01f
// The axis's own point is added only if it is deeper than all the others by this, in metres.
// Otherwise it would only duplicate them.
#define MIN_EXTRA_DEPTH 1e-4f
// A capsule that lies just beside a face is over it, for as far as its round side would drop by
// less than this, in metres. Otherwise one that lies along a crack would be over neither side.
#define MAX_EDGE_DROP 5e-5f

// Enough for any clipped polygon, since each clipping plane adds at most one corner.
#define POLYGON_CAPACITY (2 * ND_MAX_HULL_VERTICES)

typedef struct polygon {
    int count;
    nd_vec3 corners[POLYGON_CAPACITY];
} polygon;

// The face whose normal is nearest to `direction`, among the faces at the support vertex.
static int support_face(const nd_convex *convex, nd_vec3 direction) {
    int best = 0;
    float best_alignment = -FLT_MAX;
    const uint16_t *faces = convex->vertex_faces;
    int vertex = faces ? nd_support_index(convex, direction) : 0;
    for (int i = faces ? faces[vertex] : 0, end = faces ? faces[vertex + 1] : convex->face_count;
         i < end; i++) {
        int face = faces ? faces[i] : i;
        float alignment = nd_dot(convex->planes[face].normal, direction);
        best = alignment > best_alignment ? face : best;
        best_alignment = nd_max(best_alignment, alignment);
    }
    return best;
}

// The feature of a core that faces `direction`: a face, or the whole core if that is a point or a
// segment.
static void support_polygon(const nd_convex *convex, nd_vec3 direction, polygon *out) {
    if (convex->face_count == 0) {
        out->count = convex->vertex_count;
        out->corners[0] = convex->vertices[0];
        out->corners[1] = convex->vertices[convex->vertex_count - 1];
        return;
    }
    nd_face face = convex->faces[support_face(convex, direction)];
    out->count = face.count;
    for (int i = 0; i < face.count; i++) {
        out->corners[i] = convex->vertices[convex->face_vertices[face.first + i]];
    }
}

// Keeps the part of the polygon that is behind the plane through `point` with normal `outward`.
static void clip_polygon(const polygon *in, nd_vec3 point, nd_vec3 outward, polygon *out) {
    int count = 0;
    nd_vec3 from = in->corners[in->count - 1];
    float from_distance = nd_dot(outward, nd_sub(from, point));
    for (int i = 0; i < in->count && count < POLYGON_CAPACITY - 1; i++) {
        nd_vec3 to = in->corners[i];
        float to_distance = nd_dot(outward, nd_sub(to, point));
        // A segment has only one edge, so the edge that would close the polygon is skipped.
        if ((from_distance > 0) != (to_distance > 0) && (in->count > 2 || i > 0)) {
            out->corners[count++] =
                nd_lerp(from, to, from_distance / (from_distance - to_distance));
        }
        if (!(to_distance > 0)) {
            out->corners[count++] = to;
        }
        from = to;
        from_distance = to_distance;
    }
    out->count = count;
}

// Clips `incident` against the sides of one face of `reference`, as seen along the patch's normal,
// and adds the remaining points to the patch. The face is first enlarged by `slack` metres.
static void add_face_points(const nd_convex *reference, int face, const nd_convex *incident,
                            bool reference_is_a, float slack, float margin,
                            nd_contact_patch *patch) {
    nd_vec3 outward = reference_is_a ? patch->normal : nd_negate(patch->normal);
    polygon first, second, *current = &first, *spare = &second;
    support_polygon(incident, nd_negate(outward), current);

    const uint8_t *corners = reference->face_vertices + reference->faces[face].first;
    int sides = reference->faces[face].count;
    nd_vec3 from = reference->vertices[corners[sides - 1]];
    // A polygon of up to four corners is first tested against each side with SIMD, because a side
    // often cuts off none of the corners, or all of them.
    const nd_vec3 *c = first.corners;
    int last = first.count - 1;
    const nd_vec3x4 four_corners =
        nd_vec3x4_gather(c[0], c[last > 0], c[last > 1 ? 2 : 0], c[last]);
    for (int i = 0; i < sides && current->count > 0; i++) {
        nd_vec3 to = reference->vertices[corners[i]],
                side_normal = nd_cross(nd_sub(to, from), outward);
        if (slack > 0) {
            from = nd_add_scaled(from, nd_normalize_or(side_normal, ND_ZERO), slack);
        }
        unsigned outside_bits =
            last > 3
                ? 1
                : nd_mask4_bits(nd_vec3x4_dot(nd_vec3x4_of(side_normal),
                                              nd_vec3x4_sub(four_corners, nd_vec3x4_of(from))) > 0);
        if (outside_bits == 15) {
            return;
        }
        if (outside_bits != 0) {
            clip_polygon(current, from, side_normal, spare);
            polygon *clipped = spare;
            spare = current;
            current = clipped;
        }
        from = to;
    }

    float inverse_cosine = 1 / nd_dot(reference->planes[face].normal, outward);
    for (int i = 0; i < current->count; i++) {
        float height =
            nd_plane_distance(reference->planes[face], current->corners[i]) * inverse_cosine;
        float gap = height - incident->radius;
        if (gap <= margin) {
            float distance_to_b = reference_is_a ? incident->radius : height;
            nd_patch_add_point(
                patch, (nd_contact_point){
                           nd_add_scaled(current->corners[i], outward, -distance_to_b), gap});
        }
    }
    if (patch->count > ND_MAX_PATCH_POINTS) {
        nd_patch_reduce_face(patch);
    }
}

// If the segment `b` is parallel to the segment from `start` to `end`, adds a point at each end of
// the range in which the two lie side by side.
static void add_parallel_points(nd_vec3 start, nd_vec3 end, const nd_convex *b, float radii,
                                float margin, nd_contact_patch *patch) {
    nd_vec3 direction_a = nd_sub(end, start), direction_b = nd_sub(b->vertices[1], b->vertices[0]);
    float length_squared = nd_length_squared(direction_a);
    if (!(nd_length_squared(nd_cross(direction_a, direction_b)) <
          PARALLEL_SINE_SQUARED * length_squared * nd_length_squared(direction_b))) {
        return;
    }
    float fractions[2] = {nd_dot(nd_sub(b->vertices[0], start), direction_a) / length_squared,
                          nd_dot(nd_sub(b->vertices[1], start), direction_a) / length_squared};
    float clamped[2] = {nd_clamp(fractions[0], 0, 1), nd_clamp(fractions[1], 0, 1)};
    for (int i = 0; i < 2 && clamped[0] != clamped[1]; i++) {
        nd_vec3 on_b = nd_add_scaled(b->vertices[0], direction_b,
                                     (clamped[i] - fractions[0]) / (fractions[1] - fractions[0]));
        float gap = nd_length(nd_sub(on_b, nd_add_scaled(start, direction_a, clamped[i]))) - radii;
        if (gap <= margin) {
            nd_patch_add_point(
                patch, (nd_contact_point){nd_add_scaled(on_b, patch->normal, -b->radius), gap});
        }
    }
}

// For an ND_AXIS_POINTS axis, adds the further points that keep the contact stable: those of a face
// that lies nearly flat, or those of parallel edges.
static void add_neighbouring_points(const nd_convex *a, const nd_convex *b, const nd_axis *axis,
                                    float margin, nd_contact_patch *patch) {
    if (a->face_count == 0) {
        if (a->vertex_count == 2) {
            add_parallel_points(a->vertices[0], a->vertices[1], b, a->radius + b->radius, margin,
                                patch);
        }
        return;
    }
    int face_a = support_face(a, axis->normal);
    float flatness_a = nd_dot(a->planes[face_a].normal, axis->normal);
    if (b->face_count > 0) {
        int face_b = support_face(b, nd_negate(axis->normal));
        float flatness_b = -nd_dot(b->planes[face_b].normal, axis->normal);
        if (flatness_b > FLAT_COSINE && flatness_b > flatness_a) {
            add_face_points(b, face_b, a, false, 0, margin, patch);
            return;
        }
    }
    if (flatness_a > FLAT_COSINE) {
        add_face_points(a, face_a, b, true, 0, margin, patch);
    }
    if (b->face_count == 0 && a->edge_count > 0 && patch->count < 2) {
        const uint8_t *ends = a->edges[axis->edge_a].ends;
        add_parallel_points(a->vertices[ends[0]], a->vertices[ends[1]], b, b->radius, margin,
                            patch);
    }
}

// The edge that is most nearly perpendicular to `direction`, among the edges at the support vertex.
static int support_edge(const nd_convex *convex, nd_vec3 direction) {
    int support_vertex = nd_support_index(convex, direction), best = 0;
    float min_slope = FLT_MAX;
    for (int i = 0; i < convex->edge_count; i++) {
        const uint8_t *ends = convex->edges[i].ends;
        if (ends[0] != support_vertex && ends[1] != support_vertex) {
            continue;
        }
        nd_vec3 edge_direction = nd_normalize_or(
            nd_sub(convex->vertices[ends[1]], convex->vertices[ends[0]]), direction);
        float slope = fabsf(nd_dot(edge_direction, direction));
        best = slope < min_slope ? i : best;
        min_slope = nd_min(min_slope, slope);
    }
    return best;
}

// Replaces each cylinder with its cap or its side, whichever faces the other shape, and finds the
// contact points of the replacements.
static void find_cylinder_points(const nd_convex *a, const nd_convex *b, nd_axis axis, float margin,
                                 nd_contact_patch *patch) {
    nd_cylinder_feature features[2];
    if (a->cylinder_radius > 0) {
        a = nd_cylinder_support_feature(a, axis.normal, &features[0]);
        axis.on_a = nd_add_scaled(axis.on_a, axis.normal, -a->radius);
    }
    if (b->cylinder_radius > 0) {
        b = nd_cylinder_support_feature(b, nd_negate(axis.normal), &features[1]);
        axis.on_b = nd_add_scaled(axis.on_b, axis.normal, b->radius);
    }
    if (axis.kind == ND_AXIS_POINTS && a->edge_count > 0 && b->face_count == 0) {
        axis.edge_a = support_edge(a, axis.normal);
    }
    if (a->face_count > 0 || b->face_count == 0) {
        nd_find_contact_points(a, b, &axis, margin, patch);
        return;
    }
    nd_axis reversed = nd_reverse_axis(axis);
    nd_find_contact_points(b, a, &reversed, margin, patch);
    nd_patch_reverse(patch);
}

void nd_find_contact_points(const nd_convex *a, const nd_convex *b, const nd_axis *axis,
                            float margin, nd_contact_patch *patch) {
    patch->normal = axis->normal;
    patch->count = 0;
    if (a->cylinder_radius > 0 || b->cylinder_radius > 0) {
        find_cylinder_points(a, b, *axis, margin, patch);
    } else if (axis->kind == ND_AXIS_POINTS) {
        if (b->vertex_count > 1) {
            add_neighbouring_points(a, b, axis, margin, patch);
        }
        if (axis->gap <= margin && nd_patch_min_gap(patch) > axis->gap + MIN_EXTRA_DEPTH) {
            nd_patch_add_point(
                patch,
                (nd_contact_point){nd_add_scaled(axis->on_b, axis->normal, -b->radius), axis->gap});
        }
    } else if (axis->kind == ND_AXIS_FACE_A) {
        add_face_points(a, axis->face, b, true, 0, margin, patch);
        if (patch->count < 2 && b->vertex_count == 2 &&
            nd_max(nd_plane_distance(a->planes[axis->face], b->vertices[0]),
                   nd_plane_distance(a->planes[axis->face], b->vertices[1])) -
                    b->radius <
                margin) {
            add_face_points(a, axis->face, b, true, sqrtf(2 * MAX_EDGE_DROP * b->radius), margin,
                            patch);
        }
        if (patch->count == 0 && b->face_count == 0 && axis->gap < 0) {
            // The end of B's core is just outside the face, but by too little for an edge to have
            // been chosen as the axis. That end is the contact point.
            nd_vec3 end = b->vertices[nd_support_index(b, nd_negate(axis->normal))];
            nd_patch_add_point(
                patch, (nd_contact_point){nd_add_scaled(end, axis->normal, -b->radius), axis->gap});
        }
    } else {
        add_face_points(b, axis->face, a, false, 0, margin, patch);
    }
}
