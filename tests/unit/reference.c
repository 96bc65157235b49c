// Brute-force distances, gaps and ray casts, written for clarity and not for speed.
#include "reference.h"

reference reference_of(const nd_shape *shape, nd_pose pose) {
    reference result = {.count = 0};
    result.count = 3 * (int)nd_shape_triangles(shape, result.corners, REFERENCE_TRIANGLES);
    assert_in_range(result.count, 0, 3 * REFERENCE_TRIANGLES);
    if (result.count == 0) {
        nd_vec3 high = nd_shape_describe(shape).high;
        bool cylinder = nd_shape_describe(shape).kind == ND_SHAPE_CYLINDER;
        *(cylinder ? &result.cylinder_radius : &result.radius) = high.x;
        result.corners[0].y = result.corners[1].y = high.y - result.radius;
        result.corners[2].y = result.radius - high.y;
        result.count = 3;
    }
    for (int i = 0; i < result.count; i++) {
        result.corners[i] =
            nd_add(nd_rotate(pose.rotation, result.corners[i]), nd_to_vec3(pose.position));
    }
    return result;
}

// The corner after corner i in the same triangle.
static nd_vec3 next_corner(const reference *shape, int i) {
    return shape->corners[i % 3 == 2 ? i - 2 : i + 1];
}
static nd_vec3 edge_from(const reference *shape, int i) {
    return nd_sub(next_corner(shape, i), shape->corners[i]);
}

// The normal of the triangle that starts at corner `first`, or zero if it has no area.
static nd_vec3 normal_of(const reference *shape, int first) {
    return nd_normalize_or(nd_cross(edge_from(shape, first), edge_from(shape, first + 1)), ND_ZERO);
}

// The vector to `point` from the nearest point of the edge that starts at corner i.
static nd_vec3 offset_from_edge(const reference *shape, int i, nd_vec3 point) {
    nd_vec3 along = edge_from(shape, i), offset = nd_sub(point, shape->corners[i]);
    float t =
        nd_is_zero(along) ? 0 : nd_clamp(nd_dot(offset, along) / nd_length_squared(along), 0, 1);
    return nd_add_scaled(offset, along, -t);
}

// Whether `point`, projected along the normal, lies within the triangle that starts at corner
// `first`.
static bool is_over(const reference *shape, int first, nd_vec3 point) {
    nd_vec3 normal = normal_of(shape, first);
    for (int i = first; i < first + 3; i++) {
        if (nd_dot(nd_cross(edge_from(shape, i), nd_sub(point, shape->corners[i])), normal) < 0) {
            return false;
        }
    }
    return !nd_is_zero(normal);
}

float reference_distance(const reference *shape, nd_vec3 point) {
    if (shape->cylinder_radius > 0) {
        nd_vec3 axis = edge_from(shape, 2),
                offset = nd_sub(point, nd_lerp(shape->corners[0], shape->corners[2], 0.5f));
        float past_cap = fabsf(nd_dot(offset, axis)) / nd_length(axis) - nd_length(axis) / 2;
        float past_side =
            nd_length(nd_cross(offset, axis)) / nd_length(axis) - shape->cylinder_radius;
        return past_cap > 0 && past_side > 0 ? hypotf(past_cap, past_side)
                                             : nd_max(past_cap, past_side);
    }
    float nearest = FLT_MAX;
    bool inside = shape->radius == 0;
    for (int i = 0; i < shape->count; i++) {
        nearest = nd_min(nearest, nd_length(offset_from_edge(shape, i, point)));
        if (i % 3 == 0 && shape->radius == 0) {
            float height = nd_dot(normal_of(shape, i), nd_sub(point, shape->corners[i]));
            inside &= height <= 0;
            nearest = is_over(shape, i, point) ? nd_min(nearest, fabsf(height)) : nearest;
        }
    }
    return (inside ? -nearest : nearest) - shape->radius;
}

// The largest dot product of a unit direction with any point of the shape.
static float support_distance(const reference *shape, nd_vec3 direction) {
    float farthest = -FLT_MAX;
    for (int i = 0; i < shape->count; i++) {
        farthest = nd_max(farthest, nd_dot(direction, shape->corners[i]));
    }
    return farthest + shape->radius +
           (shape->cylinder_radius > 0
                ? shape->cylinder_radius *
                      nd_length(nd_cross(direction, nd_normalize_or(edge_from(shape, 2), ND_ZERO)))
                : 0);
}

float reference_gap_along(const reference *a, const reference *b, nd_vec3 direction) {
    return -support_distance(b, nd_negate(direction)) - support_distance(a, direction);
}

// The wider of the gaps in the two directions of `axis`, which need not have unit length.
static float gap_on_axis(const reference *a, const reference *b, nd_vec3 axis) {
    if (nd_length_squared(axis) < 1e-12f) {
        return -FLT_MAX;
    }
    axis = nd_normalize_or(axis, ND_ZERO);
    return nd_max(reference_gap_along(a, b, axis), reference_gap_along(a, b, nd_negate(axis)));
}

// Searches for the widest gap: first in random directions, then by smaller and smaller random
// changes to the best direction.
static float search_for_gap(const reference *a, const reference *b) {
    nd_vec3 best = ND_ZERO;
    float gap = -FLT_MAX, step = 0.5f;
    for (int i = 0; i < 2500; i++) {
        nd_vec3 candidate = nd_normalize_or(
            i < 500 ? random_vector(1) : nd_add(best, random_vector(step *= 0.996f)), best);
        float found = reference_gap_along(a, b, candidate);
        best = found > gap ? candidate : best;
        gap = nd_max(gap, found);
    }
    return gap;
}

float reference_gap(const reference *a, const reference *b) {
    float gap = a->cylinder_radius > 0 || b->cylinder_radius > 0 ? search_for_gap(a, b) : -FLT_MAX;
    for (int i = 0; i < a->count; i++) {
        gap = i % 3 == 0 ? nd_max(gap, gap_on_axis(a, b, normal_of(a, i))) : gap;
        for (int k = 0; k < b->count; k++) {
            gap = i == 0 && k % 3 == 0 ? nd_max(gap, gap_on_axis(a, b, normal_of(b, k))) : gap;
            gap = nd_max(gap, gap_on_axis(a, b, nd_cross(edge_from(a, i), edge_from(b, k))));
            if (a->radius > 0 || b->radius > 0) {
                gap = nd_max(gap, gap_on_axis(a, b, offset_from_edge(a, i, b->corners[k])));
                gap = nd_max(gap, gap_on_axis(a, b, offset_from_edge(b, k, a->corners[i])));
            }
        }
    }
    return gap;
}

double reference_ray(const reference *shape, nd_vec3 origin, nd_vec3 direction) {
    double nearest = -1;
    for (int first = 0; first < shape->count; first += 3) {
        nd_vec3 normal = normal_of(shape, first);
        float approach = -nd_dot(normal, direction),
              t = nd_dot(normal, nd_sub(origin, shape->corners[first])) / approach;
        if (approach > 0 && t >= 0 && (nearest < 0 || t < nearest) &&
            is_over(shape, first, nd_add_scaled(origin, direction, t))) {
            nearest = t;
        }
    }
    return nearest;
}
