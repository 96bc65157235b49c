// Contact points, by clipping one shape's face or segment to the other's face (Sutherland-Hodgman).
#include "clip.h"

#include "cylinder_feature.h"

// Where edges touch, the faces beside them count too if they are within about 11 degrees of lying
// flat. A shape that is tipping onto its face then meets it in time.
#define NEARLY_FLAT 0.98f
// The squared sine, about 6 degrees, under which two segments touch along their length.
#define NEARLY_PARALLEL 0.01f

// Each clipping plane adds at most one corner.
#define POLYGON_ROOM (2 * ND_MAX_HULL_VERTICES)

typedef struct polygon {
    int count;
    nd_vec3 corners[POLYGON_ROOM];
} polygon;

// The face most nearly facing `direction`, among those at the vertex that reaches farthest that
// way.
static int leading_face(const nd_convex *convex, nd_vec3 direction) {
    int best = 0;
    float most = -FLT_MAX;
    if (convex->is_box || convex->face_count <= 2) {
        for (int face = 0; face < convex->face_count; face++) {
            float facing = nd_dot(convex->planes[face].normal, direction);
            best = facing > most ? face : best;
            most = nd_max(most, facing);
        }
        return best;
    }
    int tip = nd_convex_support(convex, direction);
    for (const nd_edge *edge = convex->edges; edge < convex->edges + convex->edge_count; edge++) {
        for (int side = 0; side < 2 && (edge->ends[0] == tip || edge->ends[1] == tip); side++) {
            float facing = nd_dot(convex->planes[edge->faces[side]].normal, direction);
            best = facing > most ? edge->faces[side] : best;
            most = nd_max(most, facing);
        }
    }
    return best;
}

// The part of a core that leads along `direction`: a face, or all of a point or segment.
static void leading_polygon(const nd_convex *convex, nd_vec3 direction, polygon *out) {
    if (convex->face_count == 0) {
        out->count = convex->vertex_count;
        out->corners[0] = convex->vertices[0];
        out->corners[1] = convex->vertices[convex->vertex_count - 1];
        return;
    }
    nd_face face = convex->faces[leading_face(convex, direction)];
    out->count = face.count;
    for (int i = 0; i < face.count; i++) {
        out->corners[i] = convex->vertices[convex->corners[face.first + i]];
    }
}

// Keeps what is behind the plane through `point` with normal `outward`.
static void clip_polygon(const polygon *in, nd_vec3 point, nd_vec3 outward, polygon *out) {
    int count = 0;
    nd_vec3 from = in->corners[in->count - 1];
    float from_distance = nd_dot(outward, nd_sub(from, point));
    for (int i = 0; i < in->count && count < POLYGON_ROOM - 1; i++) {
        nd_vec3 to = in->corners[i];
        float to_distance = nd_dot(outward, nd_sub(to, point));
        // A segment has one side, not two, so it is not crossed on the way back.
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

// Adds the points of `other` that lie over a face of `owner`, as seen along the patch's normal.
static void add_face_points(const nd_convex *owner, int face, const nd_convex *other,
                            bool owner_is_a, float margin, nd_patch *patch) {
    nd_vec3 outward = owner_is_a ? patch->normal : nd_negate(patch->normal);
    polygon first, second, *current = &first, *spare = &second;
    leading_polygon(other, nd_negate(outward), current);

    const uint8_t *corners = owner->corners + owner->faces[face].first;
    int sides = owner->faces[face].count;
    nd_vec3 from = owner->vertices[corners[sides - 1]];
    // Up to four corners are first tried against a side all at once, as it may cut none or all.
    const nd_vec3 *c = first.corners;
    int last = first.count - 1;
    const nd_quad3 few = nd_quad3_gather(c[0], c[last > 0], c[last > 1 ? 2 : 0], c[last]);
    for (int i = 0; i < sides && current->count > 0; i++) {
        nd_vec3 to = owner->vertices[corners[i]], beyond = nd_cross(nd_sub(to, from), outward);
        unsigned cut = last > 3
                           ? 1
                           : nd_quad_bits(nd_quad3_dot(nd_quad3_of(beyond),
                                                       nd_quad3_sub(few, nd_quad3_of(from))) > 0);
        if (cut == 15) {
            return;
        }
        if (cut != 0) {
            clip_polygon(current, from, beyond, spare);
            polygon *clipped = spare;
            spare = current;
            current = clipped;
        }
        from = to;
    }

    float stretch = 1 / nd_dot(owner->planes[face].normal, outward);
    for (int i = 0; i < current->count; i++) {
        float height = nd_plane_distance(owner->planes[face], current->corners[i]) * stretch;
        float gap = height - other->radius;
        if (gap <= margin) {
            float down_to_b = owner_is_a ? other->radius : height;
            nd_patch_add(patch, (nd_contact_point){
                                    nd_add_scaled(current->corners[i], outward, -down_to_b), gap});
        }
    }
}

// Adds the two ends of the stretch along which the segment `b` lies beside the line from `start`
// to `end`, if the two are parallel.
static void add_parallel_points(nd_vec3 start, nd_vec3 end, const nd_convex *b, float radii,
                                float margin, nd_patch *patch) {
    nd_vec3 along = nd_sub(end, start), along_b = nd_sub(b->vertices[1], b->vertices[0]);
    float length = nd_length_squared(along);
    if (!(nd_length_squared(nd_cross(along, along_b)) <
          NEARLY_PARALLEL * length * nd_length_squared(along_b))) {
        return;
    }
    float at[2] = {nd_dot(nd_sub(b->vertices[0], start), along) / length,
                   nd_dot(nd_sub(b->vertices[1], start), along) / length};
    float kept[2] = {nd_clamp(at[0], 0, 1), nd_clamp(at[1], 0, 1)};
    for (int i = 0; i < 2 && kept[0] != kept[1]; i++) {
        nd_vec3 on_b = nd_add_scaled(b->vertices[0], along_b, (kept[i] - at[0]) / (at[1] - at[0]));
        float gap = nd_length(nd_sub(on_b, nd_add_scaled(start, along, kept[i]))) - radii;
        if (gap <= margin) {
            nd_patch_add(patch,
                         (nd_contact_point){nd_add_scaled(on_b, patch->normal, -b->radius), gap});
        }
    }
}

// The points that go with the nearest one when edges or round shapes touch.
static void add_neighbouring_points(const nd_convex *a, const nd_convex *b, const nd_axis *axis,
                                    float margin, nd_patch *patch) {
    if (a->face_count == 0) {
        if (a->vertex_count == 2) {
            add_parallel_points(a->vertices[0], a->vertices[1], b, a->radius + b->radius, margin,
                                patch);
        }
        return;
    }
    int face_a = leading_face(a, axis->normal);
    float flatness_a = nd_dot(a->planes[face_a].normal, axis->normal);
    if (b->face_count > 0) {
        int face_b = leading_face(b, nd_negate(axis->normal));
        float flatness_b = -nd_dot(b->planes[face_b].normal, axis->normal);
        if (flatness_b > NEARLY_FLAT && flatness_b > flatness_a) {
            add_face_points(b, face_b, a, false, margin, patch);
            return;
        }
    }
    if (flatness_a > NEARLY_FLAT) {
        add_face_points(a, face_a, b, true, margin, patch);
    }
    if (b->face_count == 0 && a->edge_count > 0 && patch->count < 2) {
        const uint8_t *ends = a->edges[axis->edge_a].ends;
        add_parallel_points(a->vertices[ends[0]], a->vertices[ends[1]], b, b->radius, margin,
                            patch);
    }
}

// The edge that lies flattest across `direction`, among those at the leading vertex.
static int leading_edge(const nd_convex *convex, nd_vec3 direction) {
    int tip = nd_convex_support(convex, direction), best = 0;
    float least = FLT_MAX;
    for (int i = 0; i < convex->edge_count; i++) {
        const uint8_t *ends = convex->edges[i].ends;
        nd_vec3 along = nd_normalize_or(
            nd_sub(convex->vertices[ends[1]], convex->vertices[ends[0]]), direction);
        float slope = ends[0] == tip || ends[1] == tip ? fabsf(nd_dot(along, direction)) : FLT_MAX;
        best = slope < least ? i : best;
        least = nd_min(least, slope);
    }
    return best;
}

// Each cylinder is replaced by the cap or the line of its side that leads.
static void find_cylinder_points(const nd_convex *a, const nd_convex *b, nd_axis axis, float margin,
                                 nd_patch *patch) {
    nd_cylinder_feature features[2];
    if (a->girth > 0) {
        a = nd_leading_feature(a, axis.normal, &features[0]);
        axis.on_a = nd_add_scaled(axis.on_a, axis.normal, -a->radius);
    }
    if (b->girth > 0) {
        b = nd_leading_feature(b, nd_negate(axis.normal), &features[1]);
        axis.on_b = nd_add_scaled(axis.on_b, axis.normal, b->radius);
    }
    axis.edge_a = leading_edge(a, axis.normal);
    if (a->face_count > 0 || b->face_count == 0) {
        nd_find_points(a, b, &axis, margin, patch);
        return;
    }
    nd_axis reversed = nd_reverse_axis(axis);
    nd_find_points(b, a, &reversed, margin, patch);
    nd_patch_reverse(patch);
}

void nd_find_points(const nd_convex *a, const nd_convex *b, const nd_axis *axis, float margin,
                    nd_patch *patch) {
    patch->normal = axis->normal;
    patch->count = 0;
    if (a->girth > 0 || b->girth > 0) {
        find_cylinder_points(a, b, *axis, margin, patch);
    } else if (axis->kind == ND_AXIS_POINTS) {
        if (b->vertex_count > 1) {
            add_neighbouring_points(a, b, axis, margin, patch);
        }
        if (axis->gap <= margin && nd_patch_least_gap(patch) > axis->gap + 1e-4f) {
            nd_patch_add(
                patch,
                (nd_contact_point){nd_add_scaled(axis->on_b, axis->normal, -b->radius), axis->gap});
        }
    } else if (axis->kind == ND_AXIS_FACE_A) {
        add_face_points(a, axis->face, b, true, margin, patch);
        if (patch->count == 0 && b->face_count == 0 && axis->gap < 0) {
            // The core's end is just off the face, by too little for the edge to be preferred.
            nd_vec3 end = b->vertices[nd_convex_support(b, nd_negate(axis->normal))];
            nd_patch_add(
                patch, (nd_contact_point){nd_add_scaled(end, axis->normal, -b->radius), axis->gap});
        }
    } else {
        add_face_points(b, axis->face, a, false, margin, patch);
    }
}
