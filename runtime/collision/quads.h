// Four floats or vectors side by side. Each lane gets the very bits that maths.h would give it.
#ifndef ND_QUADS_H
#define ND_QUADS_H

#include "maths.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

typedef float nd_quad __attribute__((vector_size(16), may_alias));
typedef int32_t nd_quad_mask __attribute__((vector_size(16), may_alias));

typedef struct nd_quad3 {
    nd_quad x, y, z;
} nd_quad3;

ND_INLINE nd_quad nd_quad_of(float value) {
    return (nd_quad){value, value, value, value};
}

ND_INLINE nd_quad nd_quad_select(nd_quad_mask where, nd_quad then, nd_quad otherwise) {
    return (nd_quad)((where & (nd_quad_mask)then) | (~where & (nd_quad_mask)otherwise));
}

ND_INLINE nd_quad nd_quad_max(nd_quad a, nd_quad b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return nd_quad_select(a > b, a, b);
#endif
}

ND_INLINE nd_quad nd_quad_min(nd_quad a, nd_quad b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return nd_quad_select(a < b, a, b);
#endif
}

ND_INLINE nd_quad nd_quad_sqrt(nd_quad a) {
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#else
    return (nd_quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

// Bit n is lane n's.
ND_INLINE unsigned nd_quad_bits(nd_quad_mask mask) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((nd_quad)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

ND_INLINE nd_quad nd_quad_abs(nd_quad a) {
    return (nd_quad)((nd_quad_mask)a & INT32_MAX);
}

ND_INLINE nd_quad3 nd_quad3_of(nd_vec3 v) {
    return (nd_quad3){nd_quad_of(v.x), nd_quad_of(v.y), nd_quad_of(v.z)};
}

ND_INLINE nd_quad3 nd_quad3_gather(nd_vec3 a, nd_vec3 b, nd_vec3 c, nd_vec3 d) {
    return (nd_quad3){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

ND_INLINE nd_vec3 nd_quad3_lane(const nd_quad3 *v, int lane) {
    return (nd_vec3){v->x[lane], v->y[lane], v->z[lane]};
}

ND_INLINE nd_quad3 nd_quad3_sub(nd_quad3 a, nd_quad3 b) {
    return (nd_quad3){a.x - b.x, a.y - b.y, a.z - b.z};
}

ND_INLINE nd_quad3 nd_quad3_add_scaled(nd_quad3 a, nd_quad3 b, nd_quad s) {
    return (nd_quad3){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

ND_INLINE nd_quad nd_quad3_dot(nd_quad3 a, nd_quad3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ND_INLINE nd_quad3 nd_quad3_cross(nd_quad3 a, nd_quad3 b) {
    return (nd_quad3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ND_INLINE nd_quad3 nd_quad3_apply(const nd_mat3 *m, nd_quad3 v) {
    return (nd_quad3){m->x.x * v.x + m->y.x * v.y + m->z.x * v.z,
                      m->x.y * v.x + m->y.y * v.y + m->z.y * v.z,
                      m->x.z * v.x + m->y.z * v.y + m->z.z * v.z};
}

#endif
