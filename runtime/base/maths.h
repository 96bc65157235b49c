// The simulation's vector, quaternion, matrix and bounding-box maths.
//
// Only +, -, *, / and sqrt are used, which IEEE 754 rounds exactly, and always in a fixed order.
// Every compiler and processor therefore gives the same bits.
#ifndef ND_MATHS_H
#define ND_MATHS_H

#include "nadir/values.h"

#include <float.h>
#include <math.h>

#define ND_PI 3.14159265358979323846
#define ND_INLINE static inline __attribute__((always_inline))

// A 3x3 matrix, stored as columns. For a rotation, the columns are the rotated X, Y and Z axes.
typedef struct nd_mat3 {
    nd_vec3 x, y, z;
} nd_mat3;

// A symmetric 3x3 matrix, such as an inertia tensor.
typedef struct nd_sym3 {
    float xx, yy, zz, xy, xz, yz;
} nd_sym3;

// An axis-aligned bounding box (AABB), as its minimum and maximum corners.
typedef struct nd_bounds {
    nd_vec3 low, high;
} nd_bounds;

#define ND_ZERO ((nd_vec3){0, 0, 0})
#define ND_UP ((nd_vec3){0, 1, 0}) // Local +Y. The world has no fixed up.
#define ND_IDENTITY ((nd_quat){0, 0, 0, 1})
// An inverted box that contains nothing: its union with any box is that box.
#define ND_EMPTY_BOUNDS ((nd_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

ND_INLINE float nd_min(float a, float b) {
    return a < b ? a : b;
}
ND_INLINE float nd_max(float a, float b) {
    return a > b ? a : b;
}
ND_INLINE float nd_clamp(float x, float low, float high) {
    return nd_min(nd_max(x, low), high);
}

ND_INLINE nd_vec3 nd_splat(float s) {
    return (nd_vec3){s, s, s};
}
ND_INLINE nd_vec3 nd_add(nd_vec3 a, nd_vec3 b) {
    return (nd_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
ND_INLINE nd_vec3 nd_sub(nd_vec3 a, nd_vec3 b) {
    return (nd_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
ND_INLINE nd_vec3 nd_negate(nd_vec3 a) {
    return (nd_vec3){-a.x, -a.y, -a.z};
}
ND_INLINE nd_vec3 nd_scale(nd_vec3 a, float s) {
    return (nd_vec3){a.x * s, a.y * s, a.z * s};
}
// Returns a + b * s.
ND_INLINE nd_vec3 nd_add_scaled(nd_vec3 a, nd_vec3 b, float s) {
    return nd_add(a, nd_scale(b, s));
}
ND_INLINE nd_vec3 nd_lerp(nd_vec3 a, nd_vec3 b, float t) {
    return nd_add_scaled(a, nd_sub(b, a), t);
}
ND_INLINE nd_vec3 nd_abs(nd_vec3 a) {
    return (nd_vec3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}
ND_INLINE float nd_dot(nd_vec3 a, nd_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
ND_INLINE float nd_length_squared(nd_vec3 a) {
    return nd_dot(a, a);
}
ND_INLINE float nd_length(nd_vec3 a) {
    return sqrtf(nd_dot(a, a));
}
ND_INLINE float nd_distance_squared(nd_vec3 a, nd_vec3 b) {
    return nd_length_squared(nd_sub(a, b));
}
ND_INLINE float nd_max_component(nd_vec3 a) {
    return nd_max(a.x, nd_max(a.y, a.z));
}
ND_INLINE float nd_min_component(nd_vec3 a) {
    return nd_min(a.x, nd_min(a.y, a.z));
}
ND_INLINE bool nd_is_zero(nd_vec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

// Returns x, y or z, for an `axis` of 0, 1 or 2.
ND_INLINE float nd_component(nd_vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

// The component-wise minimum.
ND_INLINE nd_vec3 nd_vec3_min(nd_vec3 a, nd_vec3 b) {
    return (nd_vec3){nd_min(a.x, b.x), nd_min(a.y, b.y), nd_min(a.z, b.z)};
}

// The component-wise maximum.
ND_INLINE nd_vec3 nd_vec3_max(nd_vec3 a, nd_vec3 b) {
    return (nd_vec3){nd_max(a.x, b.x), nd_max(a.y, b.y), nd_max(a.z, b.z)};
}

ND_INLINE nd_vec3 nd_cross(nd_vec3 a, nd_vec3 b) {
    return (nd_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Returns `a` without its component along the unit vector `normal`.
ND_INLINE nd_vec3 nd_project_on_plane(nd_vec3 a, nd_vec3 normal) {
    return nd_add_scaled(a, normal, -nd_dot(a, normal));
}

// Whether every component is in [-limit, limit]. Returns false for NaN.
ND_INLINE bool nd_is_within(nd_vec3 a, float limit) {
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit && fabsf(a.z) <= limit;
}

// Returns `a` at unit length, or `fallback` if `a` is too short to have a direction.
ND_INLINE nd_vec3 nd_normalize_or(nd_vec3 a, nd_vec3 fallback) {
    float squared = nd_length_squared(a);
    return squared > 1e-30f ? nd_scale(a, 1 / sqrtf(squared)) : fallback;
}

// Returns an arbitrary unit vector perpendicular to the unit vector `a`.
ND_INLINE nd_vec3 nd_perpendicular(nd_vec3 a) {
    nd_vec3 perpendicular = fabsf(a.x) > 0.5f ? (nd_vec3){a.y, -a.x, 0} : (nd_vec3){0, a.z, -a.y};
    return nd_scale(perpendicular, 1 / nd_length(perpendicular));
}

// Clamps the length of `a` to `limit`, even if that length would overflow a float. A vector that
// contains NaN becomes zero.
ND_INLINE nd_vec3 nd_limit_length(nd_vec3 a, float limit) {
    if (nd_length_squared(a) <= limit * limit) {
        return a;
    }
    if (isnan(a.x) || isnan(a.y) || isnan(a.z)) {
        return ND_ZERO;
    }
    a = nd_vec3_min(nd_vec3_max(a, nd_splat(-1e37f)), nd_splat(1e37f));
    a = nd_scale(a, 1 / nd_max_component(nd_abs(a)));
    return nd_scale(a, limit / nd_length(a));
}

// Returns the world position `p` moved by the vector `by`.
ND_INLINE nd_point nd_offset(nd_point p, nd_vec3 by) {
    return (nd_point){p.x + by.x, p.y + by.y, p.z + by.z};
}

// The vector from one world position to another. The subtraction is in doubles, so the result is
// accurate however far the points are from the origin.
ND_INLINE nd_vec3 nd_displacement(nd_point from, nd_point to) {
    return (nd_vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}

// Rounds a point's doubles to floats.
ND_INLINE nd_vec3 nd_to_vec3(nd_point p) {
    return (nd_vec3){(float)p.x, (float)p.y, (float)p.z};
}

// The rotation `b` followed by the rotation `a`.
ND_INLINE nd_quat nd_quat_multiply(nd_quat a, nd_quat b) {
    return (nd_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                     a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

ND_INLINE bool nd_quat_is_identity(nd_quat q) {
    return q.x == 0 && q.y == 0 && q.z == 0;
}

// The inverse of a unit quaternion, which is its conjugate.
ND_INLINE nd_quat nd_quat_inverse(nd_quat q) {
    return (nd_quat){-q.x, -q.y, -q.z, q.w};
}
ND_INLINE float nd_quat_dot(nd_quat a, nd_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Scales `q` to unit length. A quaternion that is already within rounding of unit length is
// returned unchanged, so that normalising twice changes nothing.
ND_INLINE nd_quat nd_quat_normalize(nd_quat q) {
    float squared = nd_quat_dot(q, q);
    float s = fabsf(squared - 1) <= 3 * FLT_EPSILON ? 1 : 1 / sqrtf(squared);
    return (nd_quat){q.x * s, q.y * s, q.z * s, q.w * s};
}

ND_INLINE nd_vec3 nd_rotate(nd_quat q, nd_vec3 v) {
    nd_vec3 axis = {q.x, q.y, q.z};
    nd_vec3 twice_cross = nd_scale(nd_cross(axis, v), 2);
    return nd_add(nd_add_scaled(v, twice_cross, q.w), nd_cross(axis, twice_cross));
}

// Rotates `v` by the inverse of `q`.
ND_INLINE nd_vec3 nd_unrotate(nd_quat q, nd_vec3 v) {
    return nd_rotate(nd_quat_inverse(q), v);
}

// The rotation matrix of a unit quaternion.
ND_INLINE nd_mat3 nd_matrix(nd_quat q) {
    float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    float wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (nd_mat3){{1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)},
                     {2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)},
                     {2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}};
}

// The matrix-vector product m v.
ND_INLINE nd_vec3 nd_apply(const nd_mat3 *m, nd_vec3 v) {
    return nd_add_scaled(nd_add_scaled(nd_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

// The product of the transpose of `m` with `v`. For a rotation matrix, this rotates back.
ND_INLINE nd_vec3 nd_apply_transposed(const nd_mat3 *m, nd_vec3 v) {
    return (nd_vec3){nd_dot(m->x, v), nd_dot(m->y, v), nd_dot(m->z, v)};
}

// The matrix-vector product m v.
ND_INLINE nd_vec3 nd_sym_apply(const nd_sym3 *m, nd_vec3 v) {
    return (nd_vec3){m->xx * v.x + m->xy * v.y + m->xz * v.z,
                     m->xy * v.x + m->yy * v.y + m->yz * v.z,
                     m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

ND_INLINE nd_sym3 nd_sym_scale(nd_sym3 m, float s) {
    return (nd_sym3){m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s};
}

// Returns R M R^T: the tensor `m` after the rotation `q`, whose matrix is R.
ND_INLINE nd_sym3 nd_sym_rotate(const nd_sym3 *m, nd_quat q) {
    nd_mat3 rows = nd_matrix(nd_quat_inverse(q));
    nd_vec3 x = nd_sym_apply(m, rows.x), y = nd_sym_apply(m, rows.y), z = nd_sym_apply(m, rows.z);
    return (nd_sym3){nd_dot(rows.x, x), nd_dot(rows.y, y), nd_dot(rows.z, z),
                     nd_dot(rows.x, y), nd_dot(rows.x, z), nd_dot(rows.y, z)};
}

ND_INLINE nd_bounds nd_bounds_union(nd_bounds a, nd_bounds b) {
    return (nd_bounds){nd_vec3_min(a.low, b.low), nd_vec3_max(a.high, b.high)};
}

ND_INLINE nd_bounds nd_bounds_include(nd_bounds a, nd_vec3 point) {
    return nd_bounds_union(a, (nd_bounds){point, point});
}

// Moves every side outward by `by`.
ND_INLINE nd_bounds nd_bounds_grow(nd_bounds a, float by) {
    return (nd_bounds){nd_sub(a.low, nd_splat(by)), nd_add(a.high, nd_splat(by))};
}

ND_INLINE nd_bounds nd_bounds_shift(nd_bounds a, nd_vec3 by) {
    return (nd_bounds){nd_add(a.low, by), nd_add(a.high, by)};
}

// The box that encloses `a` throughout a move by `travel`.
ND_INLINE nd_bounds nd_bounds_sweep(nd_bounds a, nd_vec3 travel) {
    return (nd_bounds){nd_add(a.low, nd_vec3_min(travel, ND_ZERO)),
                       nd_add(a.high, nd_vec3_max(travel, ND_ZERO))};
}

ND_INLINE nd_vec3 nd_bounds_size(nd_bounds a) {
    return nd_sub(a.high, a.low);
}

// Boxes that only touch count as overlapping.
ND_INLINE bool nd_bounds_overlap(nd_bounds a, nd_bounds b) {
    return nd_min_component(nd_vec3_min(nd_sub(b.high, a.low), nd_sub(a.high, b.low))) >= 0;
}

ND_INLINE bool nd_bounds_contain(nd_bounds outer, nd_bounds inner) {
    return nd_min_component(
               nd_vec3_min(nd_sub(inner.low, outer.low), nd_sub(outer.high, inner.high))) >= 0;
}

// Narrows the interval [*entry, *exit] along a ray to the part that is inside the box. If the ray
// misses, *entry ends up greater than *exit.
void nd_bounds_clip_ray(nd_bounds box, nd_vec3 origin, nd_vec3 direction, float *entry,
                        float *exit);

nd_sym3 nd_sym_inverse(nd_sym3 m);

// Returns `q` followed by a further `rotation`, given as a world-space axis times an angle.
nd_quat nd_quat_add_rotation(nd_quat q, nd_vec3 rotation);

// The shortest rotation, as a world-space axis times an angle, that nd_quat_add_rotation needs to
// get from `from` to `to`.
nd_vec3 nd_quat_difference(nd_quat from, nd_quat to);

// Transforms a world position into the local space of `pose`, using doubles for the position
// throughout.
nd_point nd_to_local(const nd_pose *pose, nd_point point);

#endif
