// Closest points and sphere casts against a triangle or a convex subshape.
#include "subshape.h"

#include "separating_axis.h"
#include "triangle_edges.h"

// A cast sphere is advanced until it is this near, in metres. The last step treats the surface as
// flat.
#define DROP_PRECISION 1e-5f
// Limits the steps for one subshape. A cast that reaches the limit reports a hit where it stopped.
#define MAX_ADVANCES 16
// A sphere that approaches a subshape by less than this for each metre that it moves is passing by.
#define MIN_CLOSING_RATE 1e-3f
// A point is on a face if it is within the first tolerance of the face's plane, in metres, plus the
// second for each metre from the subshape's origin, which allows for rounding.
#define ON_FACE_TOLERANCE 1e-4f
#define ON_FACE_RELATIVE_TOLERANCE 1e-6f
// A normal points behind a triangle if it leans past the triangle's plane by more than this sine
// (about 0.1 degrees).
#define BEHIND_SINE 2e-3f

// Transforms a point into the local space of a convex subshape.
static nd_vec3 to_local(const nd_subshape *subshape, nd_vec3 point) {
    return nd_add(subshape->origin, nd_apply_transposed(&subshape->axes, point));
}

static bool is_sphere(const nd_capsule *capsule) {
    return nd_is_zero(nd_sub(capsule->ends[0], capsule->ends[1]));
}

static bool closest_on_convex(const nd_subshape *subshape, nd_capsule capsule, float margin,
                              nd_closest_point *closest) {
    nd_vec3 ends[2] = {to_local(subshape, capsule.ends[0]), to_local(subshape, capsule.ends[1])};
    nd_convex core = {
        .vertices = ends, .vertex_count = is_sphere(&capsule) ? 1 : 2, .radius = capsule.radius};
    nd_axis axis = nd_find_separating_axis(subshape->convex, &core, margin);
    if (axis.gap > margin) {
        return false;
    }
    closest->gap = axis.gap;
    closest->normal = nd_apply(&subshape->axes, axis.normal);
    nd_vec3 on_core = core.vertex_count == 2 && axis.kind == ND_AXIS_POINTS
                          ? nd_apply(&subshape->axes, nd_sub(axis.on_b, subshape->origin))
                          : capsule.ends[nd_support_index(&core, nd_negate(axis.normal))];
    closest->point = nd_add_scaled(on_core, closest->normal, -(axis.gap + capsule.radius));
    return true;
}

// A capsule whose segment passes through the triangle is pushed out to the front, provided that its
// first end or its middle is in front. Otherwise it counts as being behind the triangle.
static bool closest_on_triangle(const nd_subshape *triangle, nd_capsule capsule, float margin,
                                nd_closest_point *closest) {
    nd_vec3 normal = triangle->normal;
    float first = nd_dot(normal, nd_sub(capsule.ends[0], triangle->corners[0])),
          second = nd_dot(normal, nd_sub(capsule.ends[1], triangle->corners[0]));
    float low = nd_min(first, second), high = nd_max(first, second);
    if (low - capsule.radius > margin || high < 0) {
        return false;
    }
    nd_vec3 lowest = capsule.ends[second < first];
    nd_vec3 on_plane = low >= 0
                           ? nd_add_scaled(lowest, normal, -low)
                           : nd_lerp(lowest, capsule.ends[second >= first], low / (low - high));
    nd_triangle_edges edges = nd_triangle_edges_of(triangle->corners);
    if (nd_edges_surround(&edges, normal, on_plane)) {
        *closest = (nd_closest_point){normal, on_plane, low - capsule.radius};
        return first >= 0 || low + high >= 0;
    }
    nd_vec3 on_edge, on_core;
    nd_nearest_on_edges(&edges, capsule.ends[0], capsule.ends[1], &on_edge, &on_core);
    nd_vec3 offset = nd_sub(on_core, on_edge);
    *closest = (nd_closest_point){nd_normalize_or(offset, normal), on_edge,
                                  nd_length(offset) - capsule.radius};
    return closest->gap <= margin && nd_dot(closest->normal, normal) > -BEHIND_SINE;
}

bool nd_subshape_closest_point(const nd_subshape *subshape, nd_capsule capsule, float margin,
                               nd_closest_point *closest) {
    return subshape->convex ? closest_on_convex(subshape, capsule, margin, closest)
                            : closest_on_triangle(subshape, capsule, margin, closest);
}

// Conservative advancement, starting at the distance `travelled`. The gap is a convex function of
// the distance, so Newton's method never passes the hit.
ND_INLINE nd_drop_result advance_to_hit(const nd_subshape *subshape, nd_vec3 center, float radius,
                                        nd_vec3 up, float travelled, float *distance,
                                        nd_closest_point *closest) {
    for (int advances = 0; advances < MAX_ADVANCES; advances++) {
        nd_vec3 position = nd_add_scaled(center, up, -travelled);
        if (!nd_subshape_closest_point(subshape, (nd_capsule){{position, position}, radius},
                                       *distance - travelled, closest)) {
            return ND_DROP_MISS;
        }
        if (travelled == 0 && closest->gap < 0) {
            return ND_DROP_INITIAL_OVERLAP;
        }
        float closing = nd_dot(closest->normal, up);
        if (closing < MIN_CLOSING_RATE || closest->gap > closing * (*distance - travelled)) {
            return ND_DROP_MISS;
        }
        travelled += closest->gap / closing;
        if (closest->gap < DROP_PRECISION) {
            break;
        }
    }
    *distance = travelled;
    return ND_DROP_HIT;
}

// A sphere that is clear above a triangle's plane can move straight to that plane. If it meets the
// plane within the triangle, no iteration is needed.
nd_drop_result nd_subshape_drop_sphere(const nd_subshape *subshape, nd_vec3 center, float radius,
                                       nd_vec3 up, float *distance, nd_closest_point *closest) {
    nd_vec3 normal = subshape->normal;
    float travelled = 0, closing = nd_dot(normal, up),
          gap = nd_dot(normal, nd_sub(center, subshape->corners[0])) - radius;
    if (!subshape->convex && gap > 0 && closing >= MIN_CLOSING_RATE) {
        travelled = gap / closing;
        if (travelled > *distance) {
            return ND_DROP_MISS;
        }
        nd_vec3 on_plane = nd_add_scaled(nd_add_scaled(center, up, -travelled), normal, -radius);
        nd_triangle_edges edges = nd_triangle_edges_of(subshape->corners);
        if (nd_edges_surround(&edges, normal, on_plane)) {
            *closest = (nd_closest_point){normal, on_plane, 0};
            *distance = travelled;
            return ND_DROP_HIT;
        }
    }
    return advance_to_hit(subshape, center, radius, up, travelled, distance, closest);
}

nd_vec3 nd_subshape_flattest_normal(const nd_subshape *subshape, const nd_closest_point *closest,
                                    nd_vec3 up) {
    const nd_convex *convex = subshape->convex;
    if (!convex) {
        return subshape->normal;
    }
    nd_vec3 point = to_local(subshape, closest->point),
            local_up = nd_apply_transposed(&subshape->axes, up);
    float tolerance =
              ON_FACE_TOLERANCE + ON_FACE_RELATIVE_TOLERANCE * nd_max_component(nd_abs(point)),
          best = -2;
    nd_vec3 flattest = closest->normal;
    // A cylinder stores no planes, so its caps stand in as its faces.
    const nd_plane caps[2] = {{{0, -1, 0}, -convex->vertices[0].y},
                              {{0, 1, 0}, -convex->vertices[0].y}};
    const nd_plane *planes = convex->cylinder_radius > 0 ? caps : convex->planes;
    for (int i = 0; i < (convex->cylinder_radius > 0 ? 2 : convex->face_count); i++) {
        if (nd_dot(planes[i].normal, local_up) > best &&
            nd_plane_distance(planes[i], point) > -tolerance) {
            best = nd_dot(planes[i].normal, local_up);
            flattest = nd_apply(&subshape->axes, planes[i].normal);
        }
    }
    return flattest;
}
