// Finds seams by casting short rays at the neighbouring scenery.
//
// A body sinks a little into what it rests on, so it meets the side or the edge of the next piece,
// which would be a ghost collision. A mesh knows which of its edges are internal, but separate
// pieces do not. So for each edge that a contact touches, a ray is dropped just outside the edge.
// If it finds a surface that meets or buries the edge, the edge is a seam.
//
// Everything is in the local space of B's subshape, with A's subshape advanced to the contact. "Up"
// is the normal of the face whose edge is being tested.
#include "seam.h"

#include "face_contact.h"
#include "shape_ray.h"
#include "triangle_shape.h"

// Surfaces are flush if their heights differ by less than this, in metres. It is well above
// rounding error, and well below any step that is built on purpose.
#define FLUSH_TOLERANCE 5e-4f
// The ray is dropped this far outside the edge, in metres, so a narrower crack is a seam too.
#define CRACK_WIDTH 2e-3f
// A contact is with an edge if it is within this of it along its normal, in metres.
#define ON_EDGE_TOLERANCE 5e-5f
// A normal leans over an edge if it tilts that way by more than this slope. A normal that tilts
// less toward every edge is within ND_FACE_NORMAL_COSINE of the face's own.
#define MIN_LEAN 1e-3f
// A contact point up to this far under a surface, in metres, is taken to be covered by it. A deeper
// one may be in the open beneath it, so that is checked with another ray.
#define SHALLOW_DEPTH 1e-3f
// A contact's normal is only slightly tilted from a face's within this cosine (about 0.8 degrees).
#define TILTED_COSINE 0.9999f
// A triangle is the side of a piece if it turns away from the top by more than this cosine (about
// 45 degrees).
#define SIDE_COSINE 0.7f

#define MAX_POINTS (ND_PATCH_CAPACITY + 2) // A patch's points, and two from its axis.

typedef struct seam_search {
    const nd_collision_query *query;
    const nd_subshape_pair *pair;
    nd_vec3 advance;     // How far A's subshape has been advanced.
    nd_vec3 eye;         // Where B's centre starts, which is in the open.
    nd_vec3 normal;      // The contact's normal.
    nd_vec3 face_normal; // The normal of the face that the contact is with, or else `normal`.
    float gap;           // The contact's gap.
    int count;           // Number of the contact's deepest points.
    nd_vec3 points[MAX_POINTS]; // Those points, on A.
    // If a seam was found that other scenery hides from B, the normal of that scenery. Else zero.
    nd_vec3 cover_normal;
    bool accepts_hidden; // Whether such seams count.

    // The face with a seam that B is least far under. `gap` is -FLT_MAX until one is found.
    struct {
        nd_vec3 up;
        int face;    // The index of the face, or -1 if it gives this pair no contact.
        float gap;   // The gap between B and the face's plane.
        float depth; // How far the contact is under the face.
    } best;
} seam_search;

typedef struct edge {
    nd_vec3 start, along; // `along` is a unit vector.
    float length;
    nd_vec3 up, outward; // The face's normal, and the edge's normal in the face's plane.
} edge;

typedef struct surface_point {
    nd_vec3 position, normal;
} surface_point;

// Casts a ray at A's neighbours and at the other pieces of A, where they are before any travel.
static bool cast_ray(const seam_search *s, nd_vec3 from, nd_vec3 to, surface_point *hit) {
    const nd_collision_query *query = s->query;
    const nd_mat3 *to_world = &s->pair->to_world;
    nd_point origin =
        nd_offset(query->pose_b.position,
                  nd_add(s->pair->offset, nd_apply(to_world, nd_sub(from, s->advance))));
    nd_vec3 local_direction = nd_normalize_or(nd_sub(to, from), s->normal),
            direction = nd_apply(to_world, local_direction), normal = ND_ZERO;
    double distance = nd_length(nd_sub(to, from));
    bool found =
        !nd_is_convex(query->shape_a) &&
        nd_shape_raycast(query->shape_a, &query->pose_a, origin, direction, &distance, &normal);
    if (query->neighbours) {
        found |=
            query->neighbours->raycast(query->neighbours, origin, direction, &distance, &normal);
    }
    *hit = (surface_point){nd_add_scaled(from, local_direction, (float)distance),
                           nd_apply_transposed(to_world, normal)};
    return found;
}

// Whether other scenery continues or buries the edge beside `point`, which is `depth` under the
// face.
static bool is_covered(seam_search *s, const edge *e, nd_vec3 point, float depth) {
    // The rays keep clear of the edge's ends, where they could slip past the neighbour's side.
    float along = nd_dot(nd_sub(point, e->start), e->along),
          inset = nd_min(FLUSH_TOLERANCE, e->length / 2),
          inside = nd_clamp(along, inset, e->length - inset);
    nd_vec3 on_edge = nd_add_scaled(e->start, e->along, inside),
            outside = nd_add_scaled(on_edge, e->outward, CRACK_WIDTH);
    surface_point hit, blocker;
    if (!cast_ray(s, nd_add_scaled(outside, e->up, nd_dot(nd_sub(s->eye, outside), e->up)),
                  nd_add_scaled(outside, e->up, -CRACK_WIDTH), &hit)) {
        return false;
    }
    // Where the two surfaces meet in a ridge, a normal between theirs is a real contact.
    float burial = nd_dot(nd_sub(hit.position, on_edge), hit.normal);
    nd_vec3 onward = nd_cross(nd_cross(e->up, e->outward), hit.normal);
    if (burial < -FLUSH_TOLERANCE ||
        (burial < FLUSH_TOLERANCE && nd_dot(onward, s->normal) < MIN_LEAN)) {
        return false;
    }
    // A neighbour at an angle may stay below the contact's plane, and is then not in B's way.
    if (depth < SHALLOW_DEPTH && burial < CRACK_WIDTH &&
        nd_dot(hit.normal, e->up) < TILTED_COSINE &&
        nd_dot(nd_sub(hit.position, point), s->normal) <
            -FLUSH_TOLERANCE * fabsf(nd_dot(e->up, s->normal))) {
        return false;
    }
    // Where four tiles meet, their sides continue each other too, but B cannot slide on those.
    bool hidden =
        cast_ray(s, s->eye, nd_add_scaled(hit.position, hit.normal, FLUSH_TOLERANCE / 2), &blocker);
    s->cover_normal = hidden ? blocker.normal : s->cover_normal;
    if (hidden && !s->accepts_hidden) {
        return false;
    }
    float overhang = nd_max(nd_dot(nd_sub(on_edge, point), e->outward), 0);
    nd_vec3 target =
        nd_add_scaled(nd_add_scaled(point, e->along, nd_clamp(inside - along, -inset, inset)),
                      e->outward, overhang + CRACK_WIDTH);
    float behind = nd_max(nd_dot(nd_sub(target, s->eye), e->outward), 0);
    return (!hidden && depth + burial < SHALLOW_DEPTH) ||
           cast_ray(s, nd_add_scaled(s->eye, e->outward, behind), target, &blocker);
}

// Returns how far the contact is under the face if it is with this edge and the edge is a seam, and
// otherwise -FLT_MAX. The points that are farthest under the face decide.
static float depth_at_seam(seam_search *s, const edge *e) {
    const int count = s->count;
    float depths[MAX_POINTS], deepest = -FLT_MAX;
    for (int i = 0; i < count; i++) {
        nd_vec3 offset = nd_sub(s->points[i], e->start);
        offset = nd_add_scaled(offset, e->along, -nd_clamp(nd_dot(offset, e->along), 0, e->length));
        float depth = nd_max(-nd_dot(offset, e->up), 0);
        bool beside = (depth > 0 || fabsf(nd_dot(offset, s->normal)) < ON_EDGE_TOLERANCE) &&
                      nd_length(nd_project_on_plane(offset, e->up)) < FLUSH_TOLERANCE + 2 * depth;
        depths[i] = beside ? depth : -FLT_MAX;
        deepest = nd_max(deepest, depths[i]);
    }
    // B rests on a neighbour that covers any part of a shallow contact. A deep contact is real if
    // any part of it is in the open.
    bool shallow = deepest < SHALLOW_DEPTH;
    nd_vec3 middle = ND_ZERO;
    float tested = 0;
    for (int i = 0; i < count && deepest >= 0; i++) {
        if (depths[i] > deepest - FLUSH_TOLERANCE) {
            if (is_covered(s, e, s->points[i], depths[i]) == shallow) {
                return shallow ? deepest : -FLT_MAX;
            }
            middle = nd_lerp(middle, s->points[i], 1 / ++tested);
        }
    }
    return !shallow || (tested > 1 && is_covered(s, e, middle, deepest)) ? deepest : -FLT_MAX;
}

// Whether B starts in front of a face whose normal is not the contact's, and is less far under it
// than under the best so far. Sets `*gap` to the gap between them.
//
// A contact that is with this face in all but a slight tilt, which would stop a crawling body, gets
// the face's normal. The separating axis test gives such a tilt when it prefers B's own face.
static bool is_candidate(seam_search *s, nd_plane plane, float *gap) {
    float cosine = nd_dot(plane.normal, s->normal);
    if (nd_plane_distance(plane, s->eye) <= 0 || cosine < -ND_FACE_NORMAL_COSINE) {
        return false;
    }
    const nd_convex *b = s->pair->convexes.fixed;
    *gap = -nd_support_distance(b, nd_negate(plane.normal)) - b->radius - plane.offset;
    if (cosine > ND_FACE_NORMAL_COSINE ||
        (cosine > TILTED_COSINE && *gap > s->gap - FLUSH_TOLERANCE / 2)) {
        s->face_normal = plane.normal;
        return false;
    }
    return *gap > s->best.gap;
}

// Makes a candidate face the best so far if its edge from `from` to `to` is a seam.
static bool try_edge(seam_search *s, nd_vec3 from, nd_vec3 to, nd_vec3 up, int face, float gap) {
    nd_vec3 vector = nd_sub(to, from);
    edge e = {from, nd_normalize_or(vector, ND_ZERO), nd_length(vector), .up = up};
    e.outward = nd_cross(e.along, up);
    float depth = nd_dot(e.outward, s->normal) > MIN_LEAN ? depth_at_seam(s, &e) : -FLT_MAX;
    if (depth >= 0) {
        s->best.up = up;
        s->best.face = face;
        s->best.gap = gap;
        s->best.depth = depth;
    }
    return depth >= 0;
}

static void try_face(seam_search *s, const nd_convex *a, int face) {
    const uint8_t *corners = a->face_vertices + a->faces[face].first;
    float gap;
    int count = is_candidate(s, a->planes[face], &gap) ? a->faces[face].count : 0;
    for (int i = 0; i < count; i++) {
        if (try_edge(s, a->vertices[corners[i]], a->vertices[corners[(i + 1) % count]],
                     a->planes[face].normal, face, gap)) {
            return;
        }
    }
}

// Tries the cap of a cylinder that faces B. Its edge is the rim's tangent at the contact.
static void try_cap(seam_search *s, const nd_convex *cylinder) {
    int end = nd_distance_squared(s->eye, cylinder->vertices[1]) <
              nd_distance_squared(s->eye, cylinder->vertices[0]);
    nd_vec3 center = cylinder->vertices[end],
            up = nd_normalize_or(nd_sub(center, cylinder->vertices[1 - end]), s->normal),
            outward = nd_normalize_or(
                nd_project_on_plane(nd_sub(s->points[s->count - 1], center), up), ND_ZERO),
            rim = nd_add_scaled(center, outward, cylinder->cylinder_radius),
            half = nd_scale(nd_cross(up, outward), CRACK_WIDTH);
    float gap;
    if (is_candidate(s, (nd_plane){up, nd_dot(up, center)}, &gap)) {
        try_edge(s, nd_sub(rim, half), nd_add(rim, half), up, 0, gap);
    }
}

// Tries another triangle of A's mesh or heightfield, which shares the pair's corner `k`.
static void try_triangle(seam_search *s, int k, uint32_t shared, const uint32_t indices[3]) {
    const nd_subshape_pair *pair = s->pair;
    const nd_convex *own = &pair->convexes.moving->convex;
    nd_vec3 corners[3], origin = nd_get_vertex(pair->triangle_shape, shared);
    for (int c = 0; c < 3; c++) {
        nd_vec3 offset = nd_sub(nd_get_vertex(pair->triangle_shape, indices[c]), origin);
        corners[c] = nd_add(own->vertices[k], nd_apply(&pair->triangle_to_local, offset));
    }
    nd_vec3 own_up = own->planes[0].normal,
            up = nd_normalize_or(
                nd_cross(nd_sub(corners[1], corners[0]), nd_sub(corners[2], corners[0])), own_up);
    bool is_side = nd_dot(up, own_up) < SIDE_COSINE;
    float gap;
    if ((!is_side && nd_dot(s->face_normal, own_up) > ND_FACE_NORMAL_COSINE) ||
        !is_candidate(s, (nd_plane){up, nd_dot(up, own->vertices[k])}, &gap)) {
        return;
    }
    for (int c = 0; c < 3; c++) {
        if (try_edge(s, corners[c], corners[(c + 1) % 3], up, is_side ? -1 : 0, gap)) {
            s->best.up = is_side ? up : own_up;
            return;
        }
    }
}

// The seam may be an edge of another triangle: if the contact is with a corner of this one, or if
// this one is the side of a piece. A heightfield has no sides.
static void try_adjoining_triangles(seam_search *s) {
    const nd_shape *shape = s->pair->triangle_shape;
    bool on_face =
        nd_dot(s->face_normal, s->pair->convexes.moving->planes[0].normal) > ND_FACE_NORMAL_COSINE;
    if (on_face && shape->kind == ND_SHAPE_HEIGHTFIELD) {
        return;
    }
    nd_triangle own = nd_get_triangle(shape, s->pair->triangle);
    for (int k = 0; k < 3; k++) {
        uint32_t indices[3];
        for (uint32_t i = 0; nd_next_triangle_at_vertex(shape, own.corners[k], &i, indices);) {
            if (memcmp(indices, own.corners, sizeof indices) != 0) {
                try_triangle(s, k, own.corners[k], indices);
            }
        }
    }
}

static void try_faces(seam_search *s) {
    const nd_convex *a = &s->pair->convexes.moving->convex;
    if (s->pair->triangle_shape) {
        try_face(s, a, 0);
        try_adjoining_triangles(s);
        return;
    }
    for (int face = 0; face < a->face_count; face++) {
        try_face(s, a, face);
    }
    if (a->cylinder_radius > 0) {
        try_cap(s, a);
    }
}

// Sets the search's gap and points from the patch.
static void find_points_on_a(seam_search *s, const nd_contact_patch *patch) {
    const nd_moving_pair *convexes = &s->pair->convexes;
    const nd_convex *a = &convexes->moving->convex;
    const nd_axis *axis = &convexes->axis;
    float closed = nd_max(nd_dot(s->advance, s->normal), 0);
    s->gap = patch->count > 0 ? nd_patch_min_gap(patch) - closed : axis->gap;
    for (const nd_contact_point *p = patch->points; p < patch->points + patch->count; p++) {
        if (p->gap - closed < s->gap + FLUSH_TOLERANCE) {
            s->points[s->count++] = nd_add_scaled(p->position, s->normal, closed - p->gap);
        }
    }
    // The patch's points can miss the feature of A that gave the axis: between shapes that are
    // apart, and on a cylinder, which the patch only approximates. So that feature is added. It
    // replaces a lone point that was taken from the axis.
    bool a_is_first = nd_moving_is_first(convexes);
    bool has_cylinder = a->cylinder_radius > 0 || convexes->fixed->cylinder_radius > 0,
         on_face_of_b =
             axis->kind != ND_AXIS_POINTS && a_is_first == (axis->kind == ND_AXIS_FACE_B);
    s->count -= axis->kind == ND_AXIS_POINTS && s->count == 1;
    if (axis->kind == ND_AXIS_POINTS || has_cylinder) {
        s->points[s->count++] = a_is_first ? axis->on_a : axis->on_b;
    }
    if (s->count == 0 ||
        (on_face_of_b && (a->cylinder_radius > 0 || axis->gap < s->gap - ON_EDGE_TOLERANCE / 4))) {
        s->points[s->count++] = nd_support_point(a, s->normal);
    }
}

bool nd_smooth_seam(const nd_collision_query *query, const nd_subshape_pair *pair,
                    nd_contact_patch *patch) {
    const nd_moving_pair *convexes = &pair->convexes;
    seam_search s = {query, pair, nd_scale(convexes->travel, convexes->time),
                     .normal = patch->normal, .best.gap = -FLT_MAX};
    s.face_normal = s.normal;
    s.eye = nd_add(pair->center, s.advance);
    find_points_on_a(&s, patch);
    try_faces(&s);
    // A piece that is out of reach on every side, such as a tile under a wall, gives no contact.
    if (s.best.gap == -FLT_MAX && !nd_is_zero(s.cover_normal)) {
        s.accepts_hidden = true;
        try_faces(&s);
        s.best.face = -1;
        s.best.up = s.cover_normal;
    }
    if (s.best.gap == -FLT_MAX) {
        nd_tilt_contact(convexes, s.face_normal, patch);
        return false;
    }
    patch->normal = s.best.up;
    patch->count = 0;
    if (s.best.face >= 0) {
        nd_find_face_contact(convexes, s.best.face, s.best.up, s.gap, patch);
    }
    // A shape that only brushes the piece is no farther under its face than under its neighbour.
    if (s.gap > -convexes->graze_depth) {
        nd_patch_drop_deeper(patch, nd_face_depth_limit(convexes, s.gap) - s.best.depth);
    }
    return true;
}
