// Builds, clips and measures polytopes.
#include "polytope.h"

// Round shapes are divided at multiples of 15 degrees, of which there are this many in a turn.
#define STEPS 24
// Rounding moves a corner off its plane by less than this fraction of its coordinates.
#define ROUNDING (8 * FLT_EPSILON)

static float step_cosine(int step) {
    static const float quarter[] = {1, 0.96592583f, 0.8660254f, 0.70710678f, 0.5f, 0.25881905f, 0};
    step = (step + STEPS) % STEPS;
    step = step > STEPS / 2 ? STEPS - step : step;
    return step > STEPS / 4 ? -quarter[STEPS / 2 - step] : quarter[step];
}

static float step_sine(int step) {
    return step_cosine(step - STEPS / 4);
}

// Ends a facet, whose corners are those that were added since there were `first`.
static void close_facet(nd_polytope *polytope, int first, nd_facet_kind kind) {
    int count = polytope->corner_count - first;
    if (count >= 3) {
        polytope->facets[polytope->facet_count++] = (nd_facet){(uint16_t)count, (uint16_t)kind};
    } else {
        polytope->corner_count = first;
    }
}

// The outline of a solid of revolution about Y, as rings from the bottom to the top.
typedef struct profile {
    int count;
    int sector_steps; // The angle of each facet about the axis.
    float heights[STEPS / 2 + 2], radii[STEPS / 2 + 2];
} profile;

// A sphere stands on its axis, so it has many rings and few sectors. A cylinder or a capsule
// usually floats on its side.
static profile profile_of(const nd_convex *convex) {
    float half_length = -convex->vertices[0].y;
    if (convex->cylinder_radius > 0) {
        return (profile){
            2, 1, {-half_length, half_length}, {convex->cylinder_radius, convex->cylinder_radius}};
    }
    int ring_steps = half_length > 0 ? 2 : 1;
    profile p = {.sector_steps = half_length > 0 ? 2 : 3};
    // Chords of the angle a lie a^2 / 12 of the radius inside their circle, on average. The rings
    // are moved out by as much, apart from those that bound a capsule's straight side.
    float angle = (float)ring_steps * 2 * (float)ND_PI / STEPS,
          radius = convex->radius * (1 + angle * angle / 12);
    for (int side = 0; side < 2; side++) {
        // A sphere's two halves share one ring at the equator.
        for (int step = side * (STEPS / 4 + (half_length == 0)); step <= (side + 1) * STEPS / 4;
             step += ring_steps) {
            p.heights[p.count] = (side ? half_length : -half_length) - radius * step_cosine(step);
            bool is_side = half_length > 0 && step == STEPS / 4;
            p.radii[p.count++] = is_side ? convex->radius : radius * step_sine(step);
        }
    }
    return p;
}

// Scales the radii so that the faceted solid, a stack of frustums, has the given volume.
static void match_volume(profile *p, float volume) {
    float sum = 0;
    for (int i = 1; i < p->count; i++) {
        float a = p->radii[i - 1], b = p->radii[i];
        sum += (p->heights[i] - p->heights[i - 1]) * (a * a + a * b + b * b) / 3;
    }
    float unit_area = STEPS / (float)p->sector_steps * step_sine(p->sector_steps) / 2,
          scale = sqrtf(volume / (sum * unit_area));
    for (int i = 0; i < p->count; i++) {
        p->radii[i] *= scale;
    }
}

static void add_ring_corner(nd_polytope *polytope, const profile *p, int ring, nd_vec3 center,
                            nd_vec3 axis, nd_vec3 spoke) {
    polytope->corners[polytope->corner_count++] =
        nd_add_scaled(nd_add_scaled(center, axis, p->heights[ring]), spoke, p->radii[ring]);
}

static nd_oriented_box make_round(nd_polytope *polytope, const nd_shape *shape, nd_vec3 center,
                                  nd_vec3 axis, nd_vec3 up) {
    profile p = profile_of(&shape->convex);
    match_volume(&p, shape->volume);
    axis = shape->convex.vertex_count == 1 ? up : axis;
    nd_vec3 across = nd_cross(axis, up);
    // An axis within a milliradian of the vertical has no side that is clearly its top.
    across = nd_length_squared(across) > 1e-6f
                 ? nd_normalize_or(nd_project_on_plane(across, axis), ND_ZERO)
                 : nd_perpendicular(axis);
    nd_vec3 ahead = nd_cross(axis, across), spokes[STEPS + 1];
    int sectors = STEPS / p.sector_steps;
    for (int i = 0; i <= STEPS; i++) {
        spokes[i] = nd_add_scaled(nd_scale(across, step_cosine(i)), ahead, step_sine(i));
    }
    for (int ring = 1; ring < p.count; ring++) {
        for (int step = 0; step < STEPS; step += p.sector_steps) {
            int first = polytope->corner_count, next = step + p.sector_steps;
            add_ring_corner(polytope, &p, ring - 1, center, axis, spokes[step]);
            if (p.radii[ring - 1] != 0) {
                add_ring_corner(polytope, &p, ring - 1, center, axis, spokes[next]);
            }
            add_ring_corner(polytope, &p, ring, center, axis, spokes[next]);
            if (p.radii[ring] != 0) {
                add_ring_corner(polytope, &p, ring, center, axis, spokes[step]);
            }
            close_facet(polytope, first, ND_FACET_SKIN);
        }
    }
    for (int top = 0; shape->convex.cylinder_radius > 0 && top < 2; top++) {
        int first = polytope->corner_count;
        for (int i = 0; i < sectors; i++) {
            add_ring_corner(polytope, &p, top, center, axis, spokes[top ? i : sectors - i]);
        }
        close_facet(polytope, first, ND_FACET_SKIN);
    }
    float radius = p.radii[p.count / 2];
    return (nd_oriented_box){
        center, {nd_scale(across, radius), nd_scale(axis, -p.heights[0]), nd_scale(ahead, radius)}};
}

nd_oriented_box nd_make_polytope(nd_polytope *polytope, const nd_shape *shape, nd_vec3 position,
                                 nd_quat rotation, nd_vec3 up) {
    const nd_convex *convex = &shape->convex;
    nd_mat3 axes = nd_matrix(rotation);
    polytope->corner_count = polytope->facet_count = 0;
    if (convex->face_count == 0) {
        return make_round(polytope, shape, position, axes.y, up);
    }
    for (const nd_face *face = convex->faces; face < convex->faces + convex->face_count; face++) {
        int first = polytope->corner_count;
        for (int i = face->first; i < face->first + face->count; i++) {
            polytope->corners[polytope->corner_count++] =
                nd_add(position, nd_apply(&axes, convex->vertices[convex->face_vertices[i]]));
        }
        close_facet(polytope, first, ND_FACET_SKIN);
    }
    nd_vec3 half = nd_scale(nd_bounds_size(shape->bounds), 0.5f);
    return (nd_oriented_box){
        nd_add(position, nd_apply(&axes, nd_add(shape->bounds.low, half))),
        {nd_scale(axes.x, half.x), nd_scale(axes.y, half.y), nd_scale(axes.z, half.z)}};
}

// Adds the facet that closes a cut. Its corners come in no order, and are sorted by their angle
// about their mean.
static void add_cap(nd_polytope *polytope, const nd_vec3 *points, int count, nd_vec3 normal,
                    nd_facet_kind kind) {
    nd_vec3 mean = ND_ZERO, u = nd_perpendicular(normal), v = nd_cross(normal, u);
    for (int i = 0; i < count; i++) {
        mean = nd_add_scaled(mean, points[i], 1 / (float)count);
    }
    int first = polytope->corner_count;
    nd_vec3 *sorted = &polytope->corners[first];
    float keys[ND_MAX_POLYTOPE_FACES];
    for (int i = 0; i < count; i++) {
        // The key is not the angle, but it rises with it, from -2 to 2.
        float x = nd_dot(nd_sub(points[i], mean), u), y = nd_dot(nd_sub(points[i], mean), v),
              turn = 1 - x / nd_max(fabsf(x) + fabsf(y), FLT_MIN), key = y < 0 ? -turn : turn;
        int at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            sorted[at] = sorted[at - 1];
        }
        keys[at] = key;
        sorted[at] = points[i];
    }
    polytope->corner_count += count;
    close_facet(polytope, first, kind);
}

// Clips each facet by the method of Sutherland and Hodgman.
const nd_polytope *nd_clip_polytope(const nd_polytope *from, nd_plane plane, nd_facet_kind kind,
                                    nd_polytope *to) {
    float lowest = FLT_MAX, highest = -FLT_MAX, tolerance = 0;
    for (int i = 0; i < from->corner_count; i++) {
        float distance = nd_plane_distance(plane, from->corners[i]);
        lowest = nd_min(lowest, distance);
        highest = nd_max(highest, distance);
        tolerance =
            nd_max(tolerance, ROUNDING * nd_dot(nd_abs(plane.normal), nd_abs(from->corners[i])));
    }
    // Without the tolerance, a second cut along an earlier one would tear that cut's facet.
    if (lowest >= -tolerance || highest <= tolerance) {
        return lowest >= -tolerance ? NULL : from;
    }
    nd_vec3 cap[ND_MAX_POLYTOPE_FACES];
    int cap_count = 0;
    to->corner_count = to->facet_count = 0;
    const nd_vec3 *corners = from->corners;
    for (const nd_facet *f = from->facets; f < from->facets + from->facet_count; f++) {
        int first = to->corner_count;
        nd_vec3 a = corners[f->count - 1];
        float a_distance = nd_plane_distance(plane, a);
        for (int i = 0; i < f->count; i++) {
            // One edge adds two corners at most, and one more to the cap.
            if (to->corner_count + cap_count + 3 > ND_MAX_POLYTOPE_CORNERS ||
                cap_count == ND_MAX_POLYTOPE_FACES || to->facet_count + 2 > ND_MAX_POLYTOPE_FACES) {
                return from;
            }
            nd_vec3 b = corners[i];
            float b_distance = nd_plane_distance(plane, b);
            if ((a_distance > 0) != (b_distance > 0)) {
                nd_vec3 crossing = nd_lerp(a, b, a_distance / (a_distance - b_distance));
                to->corners[to->corner_count++] = crossing;
                if (b_distance > 0) {
                    cap[cap_count++] = crossing;
                }
            }
            if (b_distance <= 0) {
                to->corners[to->corner_count++] = b;
            }
            a = b;
            a_distance = b_distance;
        }
        close_facet(to, first, f->kind);
        corners += f->count;
    }
    add_cap(to, cap, cap_count, plane.normal, kind);
    return to->facet_count > 0 ? to : NULL;
}

// Sums the tetrahedra between the first corner and the triangles of each facet.
float nd_polytope_volume(const nd_polytope *polytope, nd_vec3 *centroid) {
    const nd_vec3 *corners = polytope->corners;
    nd_vec3 apex = corners[0], moment = ND_ZERO;
    float sum = 0;
    for (int facet = 0; facet < polytope->facet_count; facet++) {
        int count = polytope->facets[facet].count;
        nd_vec3 a = nd_sub(corners[0], apex);
        for (int i = 2; i < count; i++) {
            nd_vec3 b = nd_sub(corners[i - 1], apex), c = nd_sub(corners[i], apex);
            float six_volumes = nd_dot(a, nd_cross(nd_sub(b, a), nd_sub(c, a)));
            sum += six_volumes;
            moment = nd_add_scaled(moment, nd_add(a, nd_add(b, c)), six_volumes);
        }
        corners += count;
    }
    *centroid = sum > FLT_MIN ? nd_add_scaled(apex, moment, 1 / (4 * sum)) : apex;
    return sum / 6;
}
