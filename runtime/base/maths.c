// The deterministic maths that is too long to inline: elementary functions, rotations and inverses.
#include "maths.h"

void nd_sin_cos(double angle, double *sine, double *cosine) {
    // Cody and Waite's range reduction. The high part of pi/2 has 33 bits, so its products with
    // integers up to a million are exact. Larger angles are first reduced to one revolution.
    const double half_pi_high = 1.5707963267341256, half_pi_low = 6.077100506506192e-11;
    if (fabs(angle) > 1e6) {
        angle = fmod(angle, 2 * ND_PI);
    }
    double quarter_turns = floor(angle * (2 / ND_PI) + 0.5);
    double x = (angle - quarter_turns * half_pi_high) - quarter_turns * half_pi_low;

    // Taylor series, by Horner's method. For |x| <= pi/4, the first omitted term is under 1e-19.
    double s = 1, c = 1;
#pragma GCC unroll 9
    for (int n = 18; n > 0; n -= 2) {
        s = 1 - s * (x * x * (1.0 / (n * (n + 1))));
        c = 1 - c * (x * x * (1.0 / (n * (n - 1))));
    }
    s *= x;

    double quadrant = quarter_turns - 4 * floor(quarter_turns / 4);
    *sine = quadrant == 0 ? s : quadrant == 1 ? c : quadrant == 2 ? -s : -c;
    *cosine = quadrant == 0 ? c : quadrant == 1 ? -s : quadrant == 2 ? -c : s;
}

// The arctangent for 0 <= x <= 1. Halving the angle, twice at most, brings x under 0.2, where the
// Taylor series converges quickly.
static double arctangent(double x) {
    double multiplier = 1, sum = 0;
    for (; x > 0.2; multiplier *= 2) {
        x = x / (1 + sqrt(1 + x * x));
    }
    double squared = x * x;
    // The terms are summed in pairs, which halves the chain of dependent additions.
#pragma GCC unroll 6
    for (int n = 21; n > 0; n -= 4) {
        sum = (1.0 / n - squared * (1.0 / (n + 2))) + sum * (squared * squared);
    }
    return multiplier * x * sum;
}

double nd_atan2(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    double angle = rise <= run ? arctangent(rise / run) : ND_PI / 2 - arctangent(run / rise);
    angle = x < 0 ? ND_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

double nd_exp(double x) {
    // e^x = 2^k e^r, where r = x - k ln 2. The constant ln 2 is split into a high and a low part
    // (Cody and Waite), and e^r is summed as a Taylor series.
    const double ln2_high = 0.6931471803691238, ln2_low = 1.9082149292705877e-10;
    if (!(fabs(x) < 800)) {
        return x < 0 ? 0 : x * HUGE_VAL;
    }
    double k = floor(x / ln2_high + 0.5);
    double r = (x - k * ln2_high) - k * ln2_low;
    double sum = 1;
    for (int n = 14; n > 0; n--) {
        sum = 1 + sum * r / n;
    }
    return ldexp(sum, (int)k);
}

// The inverse is the matrix of cofactors over the determinant, computed in doubles.
nd_sym3 nd_sym_inverse(nd_sym3 m) {
    double xx = m.xx, yy = m.yy, zz = m.zz, xy = m.xy, xz = m.xz, yz = m.yz;
    double cxx = yy * zz - yz * yz, cxy = xz * yz - xy * zz, cxz = xy * yz - xz * yy;
    double s = 1 / (xx * cxx + xy * cxy + xz * cxz);
    return (nd_sym3){(float)(cxx * s),
                     (float)((xx * zz - xz * xz) * s),
                     (float)((xx * yy - xy * xy) * s),
                     (float)(cxy * s),
                     (float)(cxz * s),
                     (float)((xy * xz - xx * yz) * s)};
}

nd_quat nd_quat_add_rotation(nd_quat q, nd_vec3 rotation) {
    // The quaternion for a rotation vector v of length a is (v sin(a/2) / a, cos(a/2)). Up to half
    // a radian, three terms of each Taylor series are accurate to a float.
    float squared = nd_length_squared(rotation);
    float s = 0.5f - squared * (1.0f / 48 - squared * (1.0f / 3840));
    float c = 1 - squared * (1.0f / 8 - squared * (1.0f / 384));
    if (squared > 0.25f) {
        double angle = sqrtf(squared), sine, cosine;
        nd_sin_cos(angle / 2, &sine, &cosine);
        s = (float)(sine / angle);
        c = (float)cosine;
    }
    return nd_quat_normalize(
        nd_quat_multiply((nd_quat){rotation.x * s, rotation.y * s, rotation.z * s, c}, q));
}

nd_vec3 nd_quat_difference(nd_quat from, nd_quat to) {
    if (from.x == to.x && from.y == to.y && from.z == to.z && from.w == to.w) {
        return ND_ZERO;
    }
    nd_quat delta = nd_quat_multiply(to, nd_quat_inverse(from));
    nd_vec3 axis = nd_scale((nd_vec3){delta.x, delta.y, delta.z}, delta.w < 0 ? -1 : 1);
    float angle = 2 * (float)nd_atan2(nd_length(axis), fabsf(delta.w));
    return nd_scale(nd_normalize_or(axis, ND_ZERO), angle);
}

nd_point nd_to_local(const nd_pose *pose, nd_point point) {
    double x = point.x - pose->position.x, y = point.y - pose->position.y,
           z = point.z - pose->position.z;
    if (nd_quat_is_identity(pose->rotation)) {
        return (nd_point){x, y, z};
    }
    nd_mat3 m = nd_matrix(pose->rotation);
    return (nd_point){m.x.x * x + m.x.y * y + m.x.z * z, m.y.x * x + m.y.y * y + m.y.z * z,
                      m.z.x * x + m.z.y * y + m.z.z * z};
}

// The slab method. A ray that is parallel to a slab gets a huge finite inverse, which avoids NaN.
void nd_bounds_clip_ray(nd_bounds box, nd_vec3 origin, nd_vec3 direction, float *entry,
                        float *exit) {
    for (int axis = 0; axis < 3; axis++) {
        float step = nd_component(direction, axis),
              inverse = fabsf(step) > 1e-20f ? 1 / step : 1e20f;
        float low = nd_component(nd_sub(box.low, origin), axis) * inverse,
              high = nd_component(nd_sub(box.high, origin), axis) * inverse;
        *entry = nd_max(*entry, nd_min(low, high));
        *exit = nd_min(*exit, nd_max(low, high));
    }
}
