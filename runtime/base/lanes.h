// SIMD floats and vectors for the solvers, ND_LANES wide. The including file or its build
// sets ND_LANES to 1, 4, 8 or 16.
//
// Every operation acts on each lane independently and rounds as scalar code would, so the width
// changes only the speed. Arithmetic uses the compiler's vector extension. Intrinsics are used only
// where the portable version of a function compiles badly.
#ifndef ND_LANES_H
#define ND_LANES_H

#include "maths.h"

#include <string.h>

#if ND_LANES == 16 && defined(__AVX512F__)
#define ND_LANE_INTRINSIC(name) _mm512_##name##_ps
#elif ND_LANES == 8 && defined(__AVX__)
#define ND_LANE_INTRINSIC(name) _mm256_##name##_ps
#elif ND_LANES == 4 && defined(__SSE2__)
#define ND_LANE_INTRINSIC(name) _mm_##name##_ps
#endif

#ifdef ND_LANE_INTRINSIC
#if ND_LANES == 4
#include <xmmintrin.h>
#else
#include <immintrin.h>
#endif
#endif

// One float for each lane.
typedef float nd_lane __attribute__((vector_size(4 * ND_LANES), may_alias));
// The result of a comparison: all bits are set in the lanes where it is true.
typedef int32_t nd_mask __attribute__((vector_size(4 * ND_LANES), may_alias));

// One 3D vector for each lane.
typedef struct nd_lane3 {
    nd_lane x, y, z;
} nd_lane3;

// Four floats for each lane, as nd_gather loads them.
typedef struct nd_lane4 {
    nd_lane3 xyz;
    nd_lane w;
} nd_lane4;

// One symmetric 3x3 matrix for each lane.
typedef struct nd_lane_sym3 {
    nd_lane xx, yy, zz, xy, xz, yz;
} nd_lane_sym3;

// Broadcasts `value` to every lane.
ND_INLINE nd_lane nd_lane_of(float value) {
    return value - (nd_lane){0};
}

// Takes `then` in the lanes where the mask is set, and `otherwise` in the rest.
ND_INLINE nd_lane nd_select(nd_mask where, nd_lane then, nd_lane otherwise) {
    return (nd_lane)((where & (nd_mask)then) | (~where & (nd_mask)otherwise));
}

// Whether the mask is set in any lane.
ND_INLINE bool nd_any(nd_mask mask) {
#if ND_LANES == 16 && defined(ND_LANE_INTRINSIC)
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask) != 0;
#elif defined(ND_LANE_INTRINSIC)
    return ND_LANE_INTRINSIC(movemask)((nd_lane)mask) != 0;
#else
    int32_t any = 0;
    for (int i = 0; i < ND_LANES; i++) {
        any |= mask[i];
    }
    return any != 0;
#endif
}

#ifdef ND_LANE_INTRINSIC

ND_INLINE nd_lane nd_lane_min(nd_lane a, nd_lane b) {
    return ND_LANE_INTRINSIC(min)(a, b);
}
ND_INLINE nd_lane nd_lane_max(nd_lane a, nd_lane b) {
    return ND_LANE_INTRINSIC(max)(a, b);
}
ND_INLINE nd_lane nd_lane_sqrt(nd_lane a) {
    return ND_LANE_INTRINSIC(sqrt)(a);
}

// Treats each group of four lanes of the four inputs as a 4x4 matrix, and transposes it. The
// function is its own inverse.
ND_INLINE nd_lane4 nd_transpose(nd_lane4 m) {
    nd_lane low01 = ND_LANE_INTRINSIC(unpacklo)(m.xyz.x, m.xyz.y);
    nd_lane high01 = ND_LANE_INTRINSIC(unpackhi)(m.xyz.x, m.xyz.y);
    nd_lane low23 = ND_LANE_INTRINSIC(unpacklo)(m.xyz.z, m.w);
    nd_lane high23 = ND_LANE_INTRINSIC(unpackhi)(m.xyz.z, m.w);
    return (nd_lane4){{ND_LANE_INTRINSIC(shuffle)(low01, low23, 0x44),
                       ND_LANE_INTRINSIC(shuffle)(low01, low23, 0xee),
                       ND_LANE_INTRINSIC(shuffle)(high01, high23, 0x44)},
                      ND_LANE_INTRINSIC(shuffle)(high01, high23, 0xee)};
}

// Loads four floats from each of rows 0, 4, 8 and 12 (as many as the width needs) into one
// register.
ND_INLINE nd_lane nd_load_rows(float *const *rows, int offset) {
    __m128 first = _mm_loadu_ps(rows[0] + offset);
#if ND_LANES == 4
    return first;
#elif ND_LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(first), _mm_loadu_ps(rows[4] + offset), 1);
#else
    __m512 all = _mm512_broadcast_f32x4(first);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(rows[4] + offset), 1);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(rows[8] + offset), 2);
    return _mm512_insertf32x4(all, _mm_loadu_ps(rows[12] + offset), 3);
#endif
}

// The inverse of nd_load_rows.
ND_INLINE void nd_store_rows(float *const *rows, int offset, nd_lane all) {
#if ND_LANES == 4
    _mm_storeu_ps(rows[0] + offset, all);
#elif ND_LANES == 8
    _mm_storeu_ps(rows[0] + offset, _mm256_castps256_ps128(all));
    _mm_storeu_ps(rows[4] + offset, _mm256_extractf128_ps(all, 1));
#else
    _mm_storeu_ps(rows[0] + offset, _mm512_castps512_ps128(all));
    _mm_storeu_ps(rows[4] + offset, _mm512_extractf32x4_ps(all, 1));
    _mm_storeu_ps(rows[8] + offset, _mm512_extractf32x4_ps(all, 2));
    _mm_storeu_ps(rows[12] + offset, _mm512_extractf32x4_ps(all, 3));
#endif
}

// Lane i gets the four floats that start at rows[i][offset].
ND_INLINE nd_lane4 nd_gather(float *const rows[ND_LANES], int offset) {
    return nd_transpose((nd_lane4){{nd_load_rows(rows, offset), nd_load_rows(rows + 1, offset),
                                    nd_load_rows(rows + 2, offset)},
                                   nd_load_rows(rows + 3, offset)});
}

// The inverse of nd_gather: writes lane i to the four floats that start at rows[i][offset].
ND_INLINE void nd_scatter(float *const rows[ND_LANES], int offset, nd_lane4 value) {
    nd_lane4 transposed = nd_transpose(value);
    nd_store_rows(rows, offset, transposed.xyz.x);
    nd_store_rows(rows + 1, offset, transposed.xyz.y);
    nd_store_rows(rows + 2, offset, transposed.xyz.z);
    nd_store_rows(rows + 3, offset, transposed.w);
}

#else

ND_INLINE nd_lane nd_lane_min(nd_lane a, nd_lane b) {
    return nd_select(a < b, a, b);
}
ND_INLINE nd_lane nd_lane_max(nd_lane a, nd_lane b) {
    return nd_select(a > b, a, b);
}

ND_INLINE nd_lane nd_lane_sqrt(nd_lane a) {
    for (int i = 0; i < ND_LANES; i++) {
        a[i] = sqrtf(a[i]);
    }
    return a;
}

ND_INLINE nd_lane4 nd_gather(float *const rows[ND_LANES], int offset) {
    nd_lane4 value = {0};
    for (int i = 0; i < ND_LANES; i++) {
        float row[4];
        memcpy(row, rows[i] + offset, sizeof row);
        value.xyz.x[i] = row[0];
        value.xyz.y[i] = row[1];
        value.xyz.z[i] = row[2];
        value.w[i] = row[3];
    }
    return value;
}

ND_INLINE void nd_scatter(float *const rows[ND_LANES], int offset, nd_lane4 value) {
    for (int i = 0; i < ND_LANES; i++) {
        float row[4] = {value.xyz.x[i], value.xyz.y[i], value.xyz.z[i], value.w[i]};
        memcpy(rows[i] + offset, row, sizeof row);
    }
}

#endif

ND_INLINE nd_lane3 nd_add3(nd_lane3 a, nd_lane3 b) {
    return (nd_lane3){a.x + b.x, a.y + b.y, a.z + b.z};
}
ND_INLINE nd_lane3 nd_sub3(nd_lane3 a, nd_lane3 b) {
    return (nd_lane3){a.x - b.x, a.y - b.y, a.z - b.z};
}
ND_INLINE nd_lane3 nd_scale3(nd_lane3 a, nd_lane s) {
    return (nd_lane3){a.x * s, a.y * s, a.z * s};
}
ND_INLINE nd_lane3 nd_add_scaled3(nd_lane3 a, nd_lane3 b, nd_lane s) {
    return nd_add3(a, nd_scale3(b, s));
}
// The component-wise product.
ND_INLINE nd_lane3 nd_multiply3(nd_lane3 a, nd_lane3 b) {
    return (nd_lane3){a.x * b.x, a.y * b.y, a.z * b.z};
}
ND_INLINE nd_lane nd_dot3(nd_lane3 a, nd_lane3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ND_INLINE nd_lane3 nd_cross3(nd_lane3 a, nd_lane3 b) {
    return (nd_lane3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The matrix-vector product m v.
ND_INLINE nd_lane3 nd_sym_apply3(const nd_lane_sym3 *m, nd_lane3 v) {
    return (nd_lane3){m->xx * v.x + m->xy * v.y + m->xz * v.z,
                      m->xy * v.x + m->yy * v.y + m->yz * v.z,
                      m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

// Returns 1 / a in the lanes where a is positive (above FLT_MIN), and 0 in the rest.
ND_INLINE nd_lane nd_lane_inverse(nd_lane a) {
    nd_mask positive = a > FLT_MIN;
    return nd_select(positive, 1 / nd_select(positive, a, nd_lane_of(1)), nd_lane_of(0));
}

#endif
