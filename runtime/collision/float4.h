// Four-lane SIMD floats and vectors, for testing four triangles, edges or boxes at once. Each lane
// gets exactly the bits that the scalar functions in maths.h would give.
#ifndef ND_FLOAT4_H
#define ND_FLOAT4_H

#include "maths.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

typedef float nd_float4 __attribute__((vector_size(16), may_alias));
// The result of a comparison: all bits are set in the lanes where it is true.
typedef int32_t nd_mask4 __attribute__((vector_size(16), may_alias));

// Four 3D vectors, as a structure of arrays.
typedef struct nd_vec3x4 {
    nd_float4 x, y, z;
} nd_vec3x4;

// Broadcasts `value` to every lane.
ND_INLINE nd_float4 nd_float4_of(float value) {
    return (nd_float4){value, value, value, value};
}

// Takes `then` in the lanes where the mask is set, and `otherwise` in the rest.
ND_INLINE nd_float4 nd_float4_select(nd_mask4 where, nd_float4 then, nd_float4 otherwise) {
    return (nd_float4)((where & (nd_mask4)then) | (~where & (nd_mask4)otherwise));
}

ND_INLINE nd_float4 nd_float4_max(nd_float4 a, nd_float4 b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return nd_float4_select(a > b, a, b);
#endif
}

ND_INLINE nd_float4 nd_float4_min(nd_float4 a, nd_float4 b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return nd_float4_select(a < b, a, b);
#endif
}

ND_INLINE nd_float4 nd_float4_sqrt(nd_float4 a) {
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#else
    return (nd_float4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

// Packs a mask into an integer, with lane n in bit n.
ND_INLINE unsigned nd_mask4_bits(nd_mask4 mask) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((nd_float4)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

ND_INLINE nd_float4 nd_float4_abs(nd_float4 a) {
    return (nd_float4)((nd_mask4)a & INT32_MAX);
}

// Broadcasts `v` to every lane.
ND_INLINE nd_vec3x4 nd_vec3x4_of(nd_vec3 v) {
    return (nd_vec3x4){nd_float4_of(v.x), nd_float4_of(v.y), nd_float4_of(v.z)};
}

// Puts four vectors into lanes 0 to 3.
ND_INLINE nd_vec3x4 nd_vec3x4_gather(nd_vec3 a, nd_vec3 b, nd_vec3 c, nd_vec3 d) {
    return (nd_vec3x4){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

// Extracts the vector in one lane.
ND_INLINE nd_vec3 nd_vec3x4_lane(const nd_vec3x4 *v, int lane) {
    return (nd_vec3){v->x[lane], v->y[lane], v->z[lane]};
}

ND_INLINE nd_vec3x4 nd_vec3x4_sub(nd_vec3x4 a, nd_vec3x4 b) {
    return (nd_vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

ND_INLINE nd_vec3x4 nd_vec3x4_add_scaled(nd_vec3x4 a, nd_vec3x4 b, nd_float4 s) {
    return (nd_vec3x4){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

ND_INLINE nd_float4 nd_vec3x4_dot(nd_vec3x4 a, nd_vec3x4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ND_INLINE nd_vec3x4 nd_vec3x4_cross(nd_vec3x4 a, nd_vec3x4 b) {
    return (nd_vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Multiplies each vector by the matrix `m`.
ND_INLINE nd_vec3x4 nd_vec3x4_apply(const nd_mat3 *m, nd_vec3x4 v) {
    return (nd_vec3x4){m->x.x * v.x + m->y.x * v.y + m->z.x * v.z,
                       m->x.y * v.x + m->y.y * v.y + m->z.y * v.z,
                       m->x.z * v.x + m->y.z * v.y + m->z.z * v.z};
}

#endif
