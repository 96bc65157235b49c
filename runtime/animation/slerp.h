// Spherical interpolation of rotations, with no trigonometry.
#ifndef ND_SLERP_H
#define ND_SLERP_H

#include "maths.h"

// Turns from the unit quaternion `a` toward `b` by the fraction `t`, the short way round.
//
// The weights sin(s θ) / sin θ are power series in cos θ - 1, as in David Eberly's "A Fast and
// Accurate Algorithm for Computing SLERP". Each term is under half of the one before, and two
// neighbouring keys of a clip need only two or three.
static inline nd_quat nd_slerp(nd_quat a, nd_quat b, float t) {
    float cosine = nd_quat_dot(a, b), x = nd_min(fabsf(cosine), 1) - 1, s = 1 - t;
    float term_a = s, term_b = t, weight_a = s, weight_b = t;
    for (int i = 1; fabsf(term_a) + fabsf(term_b) > FLT_EPSILON; i++) {
        float factor = x / (float)(i * (2 * i + 1));
        term_a *= (s * s - (float)(i * i)) * factor;
        term_b *= (t * t - (float)(i * i)) * factor;
        weight_a += term_a;
        weight_b += term_b;
    }
    weight_b = cosine < 0 ? -weight_b : weight_b;
    return (nd_quat){a.x * weight_a + b.x * weight_b, a.y * weight_a + b.y * weight_b,
                     a.z * weight_a + b.z * weight_b, a.w * weight_a + b.w * weight_b};
}

#endif
