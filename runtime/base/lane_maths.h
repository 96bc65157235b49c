// Angles, rotations and matrices for each SIMD lane. Like lanes.h, it gives the same bits at any
// width.
#ifndef ND_LANE_MATHS_H
#define ND_LANE_MATHS_H

#include "lanes.h"

#define ND_TURN ((float)(2 * ND_PI))

// One unit quaternion for each lane.
typedef nd_lane4 nd_lane_quat;

// One 3x3 matrix for each lane. For a rotation, the columns are the rotated X, Y and Z axes.
typedef struct nd_lane_mat3 {
    nd_lane3 columns[3];
} nd_lane_mat3;

ND_INLINE nd_lane nd_lane_abs(nd_lane a) {
    return (nd_lane)((nd_mask)a & INT32_MAX);
}
ND_INLINE nd_lane nd_lane_clamp(nd_lane a, nd_lane low, nd_lane high) {
    return nd_lane_min(nd_lane_max(a, low), high);
}
// Clamps `a` to the range from -limit to limit.
ND_INLINE nd_lane nd_lane_within(nd_lane a, nd_lane limit) {
    return nd_lane_clamp(a, -limit, limit);
}
// Keeps `a` in the lanes where the mask is set, and gives 0 in the rest.
ND_INLINE nd_lane nd_lane_if(nd_mask where, nd_lane a) {
    return (nd_lane)(where & (nd_mask)a);
}

// Rounds to a whole number, for sizes under 2^22: adding 1.5 * 2^23 leaves no bits for a fraction.
ND_INLINE nd_lane nd_lane_round(nd_lane a) {
    return (a + 12582912.0f) - 12582912.0f;
}

// Takes whole turns off an angle, which leaves it from -pi to pi.
ND_INLINE nd_lane nd_lane_wrap(nd_lane angle) {
    return angle - ND_TURN * nd_lane_round(angle * (1 / ND_TURN));
}

// The ratio is brought under tan(pi/8), where eight terms of the Taylor series fill a float.
ND_INLINE nd_lane nd_lane_atan2(nd_lane y, nd_lane x) {
    nd_lane rise = nd_lane_abs(y), run = nd_lane_abs(x);
    nd_lane small = nd_lane_min(rise, run), large = nd_lane_max(rise, run);
    nd_mask steep = small > 0.41421356f * large;
    nd_lane t = nd_select(steep, small - large, small) /
                nd_lane_max(nd_select(steep, small + large, large), nd_lane_of(FLT_MIN));
    nd_lane squared = nd_lane_max(t * t, nd_lane_of(1e-20f)), sum = nd_lane_of(1.0f / 15);
#pragma GCC unroll 7
    for (int n = 13; n > 0; n -= 2) {
        sum = 1 / (float)n - squared * sum;
    }
    nd_lane angle = t * sum + nd_lane_if(steep, nd_lane_of(ND_TURN / 8));
    angle = nd_select(rise > run, ND_TURN / 4 - angle, angle);
    angle = nd_select(x < 0, ND_TURN / 2 - angle, angle);
    return nd_select(y < 0, -angle, angle);
}

ND_INLINE nd_lane3 nd_lane3_of(nd_vec3 v) {
    return (nd_lane3){nd_lane_of(v.x), nd_lane_of(v.y), nd_lane_of(v.z)};
}
ND_INLINE nd_lane3 nd_select3(nd_mask where, nd_lane3 then, nd_lane3 otherwise) {
    return (nd_lane3){nd_select(where, then.x, otherwise.x), nd_select(where, then.y, otherwise.y),
                      nd_select(where, then.z, otherwise.z)};
}
ND_INLINE nd_lane3 nd_negate3(nd_lane3 a) {
    return (nd_lane3){-a.x, -a.y, -a.z};
}
ND_INLINE nd_lane nd_length3(nd_lane3 a) {
    return nd_lane_sqrt(nd_dot3(a, a));
}

// Returns `a` at unit length, or `fallback` if `a` is too short to have a direction.
ND_INLINE nd_lane3 nd_normalize_or3(nd_lane3 a, nd_lane3 fallback) {
    nd_lane length = nd_length3(a);
    return nd_select3(length > 1e-12f, nd_scale3(a, nd_lane_inverse(length)), fallback);
}

// Clamps the length of `a` to `limit`.
ND_INLINE nd_lane3 nd_limit_length3(nd_lane3 a, nd_lane limit) {
    nd_lane length = nd_length3(a);
    return nd_select3(length > limit, nd_scale3(a, limit * nd_lane_inverse(length)), a);
}

// Returns right-handed axes, of which the first is the unit vector `n`.
ND_INLINE nd_lane_mat3 nd_axes_around(nd_lane3 n) {
    nd_lane zero = nd_lane_of(0);
    nd_lane3 across =
        nd_select3(n.x * n.x > 0.25f, (nd_lane3){n.y, -n.x, zero}, (nd_lane3){zero, n.z, -n.y});
    across = nd_scale3(across, 1 / nd_length3(across));
    return (nd_lane_mat3){{n, across, nd_cross3(n, across)}};
}

// The rotation `b` followed by the rotation `a`.
ND_INLINE nd_lane_quat nd_lane_quat_multiply(nd_lane_quat a, nd_lane_quat b) {
    return (nd_lane_quat){
        nd_add3(nd_add_scaled3(nd_scale3(b.xyz, a.w), a.xyz, b.w), nd_cross3(a.xyz, b.xyz)),
        a.w * b.w - nd_dot3(a.xyz, b.xyz)};
}
ND_INLINE nd_lane_quat nd_lane_quat_inverse(nd_lane_quat q) {
    return (nd_lane_quat){nd_negate3(q.xyz), q.w};
}

ND_INLINE nd_lane3 nd_rotate3(nd_lane_quat q, nd_lane3 v) {
    nd_lane3 twice = nd_cross3(q.xyz, nd_add3(v, v));
    return nd_add3(nd_add_scaled3(v, twice, q.w), nd_cross3(q.xyz, twice));
}

ND_INLINE nd_lane_mat3 nd_lane_matrix(nd_lane_quat q) {
    nd_lane3 v = q.xyz, twice = nd_add3(v, v), w = nd_scale3(twice, q.w);
    nd_lane xx = v.x * twice.x, yy = v.y * twice.y, zz = v.z * twice.z;
    nd_lane xy = v.x * twice.y, xz = v.x * twice.z, yz = v.y * twice.z;
    return (nd_lane_mat3){{{1 - (yy + zz), xy + w.z, xz - w.y},
                           {xy - w.z, 1 - (xx + zz), yz + w.x},
                           {xz + w.y, yz - w.x, 1 - (xx + yy)}}};
}

// The matrix-vector product m v.
ND_INLINE nd_lane3 nd_apply3(const nd_lane_mat3 *m, nd_lane3 v) {
    return nd_add_scaled3(nd_add_scaled3(nd_scale3(m->columns[0], v.x), m->columns[1], v.y),
                          m->columns[2], v.z);
}

// The product of the transpose of `m` with `v`. For a rotation matrix, this rotates back.
ND_INLINE nd_lane3 nd_apply_transposed3(const nd_lane_mat3 *m, nd_lane3 v) {
    return (nd_lane3){nd_dot3(m->columns[0], v), nd_dot3(m->columns[1], v),
                      nd_dot3(m->columns[2], v)};
}

// Returns R M R^T: the tensor `m` after the rotation `r`.
ND_INLINE nd_lane_sym3 nd_sym_rotate3(const nd_lane_sym3 *m, const nd_lane_mat3 *r) {
    const nd_lane3 *c = r->columns;
    nd_lane3 x = {c[0].x, c[1].x, c[2].x}, y = {c[0].y, c[1].y, c[2].y},
             z = {c[0].z, c[1].z, c[2].z};
    nd_lane3 mx = nd_sym_apply3(m, x), my = nd_sym_apply3(m, y);
    return (nd_lane_sym3){nd_dot3(x, mx), nd_dot3(y, my), nd_dot3(z, nd_sym_apply3(m, z)),
                          nd_dot3(y, mx), nd_dot3(z, mx), nd_dot3(z, my)};
}

// Returns `q` followed by a further `turn`, which is an axis times an angle of up to 8 radians. The
// quaternion of a quarter of the turn comes from Taylor series, and is squared twice.
ND_INLINE nd_lane_quat nd_lane_add_rotation(nd_lane_quat q, nd_lane3 turn) {
    nd_lane squared = nd_dot3(turn, turn),
            x2 = nd_lane_max(squared * (1.0f / 64), nd_lane_of(1e-20f));
    nd_lane sine = nd_lane_of(1), cosine = sine;
#pragma GCC unroll 5
    for (int n = 10; n > 0; n -= 2) {
        sine = 1 - sine * (x2 * (1 / (float)(n * (n + 1))));
        cosine = 1 - cosine * (x2 * (1 / (float)(n * (n - 1))));
    }
    for (int i = 0; i < 2; i++) {
        nd_lane doubled = 1 - 2 * (sine * sine * x2);
        sine *= cosine;
        cosine = doubled;
        x2 *= 4;
    }
    nd_lane_quat sum =
        nd_lane_quat_multiply((nd_lane_quat){nd_scale3(turn, 0.5f * sine), cosine}, q);
    nd_lane scale = 1 / nd_lane_sqrt(nd_dot3(sum.xyz, sum.xyz) + sum.w * sum.w);
    return (nd_lane_quat){nd_select3(squared > 0, nd_scale3(sum.xyz, scale), q.xyz),
                          nd_select(squared > 0, sum.w * scale, q.w)};
}

// Returns the shortest rotation that equals `q`, as an axis times an angle.
ND_INLINE nd_lane3 nd_rotation_vector(nd_lane_quat q) {
    nd_lane sine = nd_length3(q.xyz),
            scale = 2 * nd_lane_atan2(sine, nd_lane_abs(q.w)) * nd_lane_inverse(sine);
    return nd_scale3(q.xyz, nd_select(q.w < 0, -scale, scale));
}

// Writes a vector or a quaternion into one lane.
ND_INLINE void nd_set_lane3(nd_lane3 *to, int lane, nd_vec3 v) {
    to->x[lane] = v.x;
    to->y[lane] = v.y;
    to->z[lane] = v.z;
}
ND_INLINE void nd_set_lane_quat(nd_lane_quat *to, int lane, nd_quat q) {
    nd_set_lane3(&to->xyz, lane, (nd_vec3){q.x, q.y, q.z});
    to->w[lane] = q.w;
}

#endif
