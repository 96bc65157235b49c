// One double for each SIMD lane.
//
// That is twice as wide as a register, and GCC passes such a vector through memory in every
// operation. So it is held as two halves, and its arithmetic is functions.
#ifndef ND_LANE_DOUBLE_H
#define ND_LANE_DOUBLE_H

#include "lanes.h"

#define ND_HALF_LANES ((ND_LANES + 1) / 2)
#define ND_HALVES (ND_LANES / ND_HALF_LANES)
#define ND_EACH_HALF(i) _Pragma("GCC unroll 2") for (int i = 0; i < ND_HALVES; i++)

typedef float nd_half_lane __attribute__((vector_size(4 * ND_HALF_LANES)));
typedef double nd_half_double __attribute__((vector_size(8 * ND_HALF_LANES), may_alias));

typedef struct nd_lane_double {
    nd_half_double halves[ND_HALVES];
} nd_lane_double;

#if ND_LANES == 8 && defined(ND_LANE_INTRINSIC)

ND_INLINE nd_lane_double nd_widen(nd_lane a) {
    return (nd_lane_double){
        {_mm256_cvtps_pd(_mm256_castps256_ps128(a)), _mm256_cvtps_pd(_mm256_extractf128_ps(a, 1))}};
}
ND_INLINE nd_lane nd_narrow(nd_lane_double a) {
    return _mm256_set_m128(_mm256_cvtpd_ps(a.halves[1]), _mm256_cvtpd_ps(a.halves[0]));
}

#elif ND_LANES == 4 && defined(ND_LANE_INTRINSIC)

#include <emmintrin.h>

ND_INLINE nd_lane_double nd_widen(nd_lane a) {
    return (nd_lane_double){{_mm_cvtps_pd(a), _mm_cvtps_pd(_mm_movehl_ps(a, a))}};
}
ND_INLINE nd_lane nd_narrow(nd_lane_double a) {
    return _mm_movelh_ps(_mm_cvtpd_ps(a.halves[0]), _mm_cvtpd_ps(a.halves[1]));
}

#elif ND_LANES == 16 && defined(ND_LANE_INTRINSIC)

ND_INLINE nd_lane_double nd_widen(nd_lane a) {
    return (nd_lane_double){{_mm512_cvtps_pd(_mm512_castps512_ps256(a)),
                             _mm512_cvtps_pd(_mm512_extractf32x8_ps(a, 1))}};
}
ND_INLINE nd_lane nd_narrow(nd_lane_double a) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(a.halves[0])),
                              _mm512_cvtpd_ps(a.halves[1]), 1);
}

#else

ND_INLINE nd_lane_double nd_widen(nd_lane a) {
    nd_half_lane halves[ND_HALVES];
    nd_lane_double wide;
    memcpy(halves, &a, sizeof a);
    ND_EACH_HALF(i) {
        wide.halves[i] = __builtin_convertvector(halves[i], nd_half_double);
    }
    return wide;
}
ND_INLINE nd_lane nd_narrow(nd_lane_double a) {
    nd_half_lane halves[ND_HALVES];
    nd_lane narrow;
    ND_EACH_HALF(i) {
        halves[i] = __builtin_convertvector(a.halves[i], nd_half_lane);
    }
    memcpy(&narrow, halves, sizeof narrow);
    return narrow;
}

#endif

// GCC copies a whole struct 16 bytes at a time, and a wider load must then wait for those stores.
ND_INLINE void nd_copy_double(nd_lane_double *to, const nd_lane_double *from) {
    ND_EACH_HALF(i) {
        to->halves[i] = from->halves[i];
    }
}

// Defines a function that applies a binary operator in each lane.
#define ND_DOUBLE_OPERATOR(name, sign)                                                             \
    ND_INLINE nd_lane_double name(nd_lane_double a, nd_lane_double b) {                            \
        nd_lane_double result;                                                                     \
        ND_EACH_HALF(i) {                                                                          \
            result.halves[i] = a.halves[i] sign b.halves[i];                                       \
        }                                                                                          \
        return result;                                                                             \
    }
ND_DOUBLE_OPERATOR(nd_plus, +)
ND_DOUBLE_OPERATOR(nd_minus, -)
ND_DOUBLE_OPERATOR(nd_times, *)
ND_DOUBLE_OPERATOR(nd_over, /)

// a + b c, and a - b c.
ND_INLINE nd_lane_double nd_plus_product(nd_lane_double a, nd_lane_double b, nd_lane_double c) {
    return nd_plus(a, nd_times(b, c));
}
ND_INLINE nd_lane_double nd_minus_product(nd_lane_double a, nd_lane_double b, nd_lane_double c) {
    return nd_minus(a, nd_times(b, c));
}

// One 3D vector of doubles for each lane.
typedef struct nd_lane_double3 {
    nd_lane_double x, y, z;
} nd_lane_double3;

ND_INLINE nd_lane_double3 nd_widen3(nd_lane3 a) {
    return (nd_lane_double3){nd_widen(a.x), nd_widen(a.y), nd_widen(a.z)};
}
ND_INLINE nd_lane3 nd_narrow3(const nd_lane_double3 *a) {
    return (nd_lane3){nd_narrow(a->x), nd_narrow(a->y), nd_narrow(a->z)};
}

ND_INLINE nd_lane_double nd_double_dot3(const nd_lane_double3 *a, const nd_lane_double3 *b) {
    return nd_plus_product(nd_plus_product(nd_times(a->x, b->x), a->y, b->y), a->z, b->z);
}

// Adds `scale` times `a` to `sum`.
ND_INLINE void nd_accumulate3(nd_lane_double3 *sum, nd_lane3 a, nd_lane_double scale) {
    sum->x = nd_plus_product(sum->x, nd_widen(a.x), scale);
    sum->y = nd_plus_product(sum->y, nd_widen(a.y), scale);
    sum->z = nd_plus_product(sum->z, nd_widen(a.z), scale);
}

#endif
