// Four-lane SIMD floats and vectors, for testing four triangles, edges or boxes at once. Each lane
// gets exactly the bits that the scalar functions in maths.h would give.
#ifndef ND_FLOAT4_H
#define ND_FLOAT4_H

#include "maths.h"

#include <string.h>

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

// Lanes i and j of `a`, and then lanes k and l of `b`.
#ifdef __SSE2__
#define ND_SHUFFLE(a, b, i, j, k, l) ((nd_float4)_mm_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i)))
#else
#define ND_SHUFFLE(a, b, i, j, k, l) ((nd_float4){(a)[i], (a)[j], (b)[k], (b)[l]})
#endif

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

// `a`, negated in the lanes where `sign` has its sign bit set.
ND_INLINE nd_float4 nd_float4_times_sign(nd_float4 a, nd_float4 sign) {
    return (nd_float4)((nd_mask4)a ^ ((nd_mask4)sign & INT32_MIN));
}

// The largest of the four lanes, in every lane.
ND_INLINE nd_float4 nd_float4_largest(nd_float4 a) {
    a = nd_float4_max(a, ND_SHUFFLE(a, a, 2, 3, 0, 1));
    return nd_float4_max(a, ND_SHUFFLE(a, a, 1, 0, 3, 2));
}

// The first lane that holds the largest value.
ND_INLINE int nd_float4_largest_lane(nd_float4 a) {
    return __builtin_ctz(nd_mask4_bits(a == nd_float4_largest(a)) | 8);
}

// For lanes that stand for the three corners or axes of something: gives each the value of the next
// one round. Lane 3 repeats lane 0.
ND_INLINE nd_float4 nd_float4_next_of_three(nd_float4 a) {
    return ND_SHUFFLE(a, a, 1, 2, 0, 1);
}

// Loads four floats, which need not be aligned.
ND_INLINE nd_float4 nd_float4_load(const void *floats) {
    nd_float4 loaded;
    memcpy(&loaded, floats, sizeof loaded);
    return loaded;
}

// Swaps the rows and columns of a 4x4 matrix.
ND_INLINE void nd_float4_transpose(nd_float4 rows[4]) {
    nd_float4 low01 = ND_SHUFFLE(rows[0], rows[1], 0, 1, 0, 1),
              high01 = ND_SHUFFLE(rows[0], rows[1], 2, 3, 2, 3),
              low23 = ND_SHUFFLE(rows[2], rows[3], 0, 1, 0, 1),
              high23 = ND_SHUFFLE(rows[2], rows[3], 2, 3, 2, 3);
    rows[0] = ND_SHUFFLE(low01, low23, 0, 2, 0, 2);
    rows[1] = ND_SHUFFLE(low01, low23, 1, 3, 1, 3);
    rows[2] = ND_SHUFFLE(high01, high23, 0, 2, 0, 2);
    rows[3] = ND_SHUFFLE(high01, high23, 1, 3, 1, 3);
}

// An array of at least four items is taken in packs of four, and the last pack overlaps the one
// before if need be. Returns where the pack that would start at `first` really starts.
ND_INLINE int nd_pack_start(int first, int count) {
    return first < count - 4 ? first : count - 4;
}

// The search for the largest value in an array, a pack at a time and in order.
typedef struct nd_maximum {
    nd_float4 values, indices; // The largest so far in each lane.
} nd_maximum;

#define ND_NO_MAXIMUM ((nd_maximum){{-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX}, {0}})

ND_INLINE void nd_maximum_add(nd_maximum *maximum, nd_float4 values, int first) {
    nd_float4 indices = (float)first + (nd_float4){0, 1, 2, 3};
    maximum->indices = nd_float4_max(maximum->indices,
                                     (nd_float4)((values > maximum->values) & (nd_mask4)indices));
    maximum->values = nd_float4_max(values, maximum->values);
}

// The lowest index that has the largest value.
ND_INLINE int nd_maximum_index(nd_maximum maximum) {
    nd_mask4 loses = maximum.values < nd_float4_largest(maximum.values);
    return (int)-nd_float4_largest(
        nd_float4_select(loses, nd_float4_of(-FLT_MAX), -maximum.indices))[0];
}

// Broadcasts `v` to every lane.
ND_INLINE nd_vec3x4 nd_vec3x4_of(nd_vec3 v) {
    return (nd_vec3x4){nd_float4_of(v.x), nd_float4_of(v.y), nd_float4_of(v.z)};
}

// Puts four vectors into lanes 0 to 3.
ND_INLINE nd_vec3x4 nd_vec3x4_gather(nd_vec3 a, nd_vec3 b, nd_vec3 c, nd_vec3 d) {
    return (nd_vec3x4){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

// Loads four consecutive vectors.
ND_INLINE nd_vec3x4 nd_vec3x4_load(const nd_vec3 *vectors) {
    const char *bytes = (const char *)vectors;
    nd_float4 first = nd_float4_load(bytes), second = nd_float4_load(bytes + sizeof first),
              third = nd_float4_load(bytes + 2 * sizeof first),
              yz01 = ND_SHUFFLE(first, second, 1, 2, 0, 1),
              xy23 = ND_SHUFFLE(second, third, 2, 3, 1, 2);
    return (nd_vec3x4){ND_SHUFFLE(first, xy23, 0, 3, 0, 2), ND_SHUFFLE(yz01, xy23, 0, 2, 1, 3),
                       ND_SHUFFLE(yz01, third, 1, 3, 0, 3)};
}

// Stores the lanes as four consecutive vectors.
ND_INLINE void nd_vec3x4_store(nd_vec3 *vectors, nd_vec3x4 v) {
    nd_float4 xy02 = ND_SHUFFLE(v.x, v.y, 0, 2, 0, 2), yz13 = ND_SHUFFLE(v.y, v.z, 1, 3, 1, 3),
              z02_x13 = ND_SHUFFLE(v.z, v.x, 0, 2, 1, 3);
    const nd_float4 floats[3] = {ND_SHUFFLE(xy02, z02_x13, 0, 2, 0, 2),
                                 ND_SHUFFLE(yz13, xy02, 0, 2, 1, 3),
                                 ND_SHUFFLE(z02_x13, yz13, 1, 3, 1, 3)};
    memcpy(vectors, floats, sizeof floats);
}

// Extracts the vector in one lane.
ND_INLINE nd_vec3 nd_vec3x4_lane(const nd_vec3x4 *v, int lane) {
    return (nd_vec3){v->x[lane], v->y[lane], v->z[lane]};
}

ND_INLINE nd_vec3x4 nd_vec3x4_select(nd_mask4 where, nd_vec3x4 then, nd_vec3x4 otherwise) {
    return (nd_vec3x4){nd_float4_select(where, then.x, otherwise.x),
                       nd_float4_select(where, then.y, otherwise.y),
                       nd_float4_select(where, then.z, otherwise.z)};
}

ND_INLINE nd_vec3x4 nd_vec3x4_add(nd_vec3x4 a, nd_vec3x4 b) {
    return (nd_vec3x4){a.x + b.x, a.y + b.y, a.z + b.z};
}

ND_INLINE nd_vec3x4 nd_vec3x4_scale(nd_vec3x4 a, nd_float4 s) {
    return (nd_vec3x4){a.x * s, a.y * s, a.z * s};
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

// Returns each vector at unit length, or as good as zero if it is too short to have a direction.
ND_INLINE nd_vec3x4 nd_vec3x4_normalize(nd_vec3x4 a) {
    return nd_vec3x4_scale(
        a, 1 / nd_float4_sqrt(nd_float4_max(nd_vec3x4_dot(a, a), nd_float4_of(1e-30f))));
}

// Multiplies each vector by the matrix `m`.
ND_INLINE nd_vec3x4 nd_vec3x4_apply(const nd_mat3 *m, nd_vec3x4 v) {
    return (nd_vec3x4){m->x.x * v.x + m->y.x * v.y + m->z.x * v.z,
                       m->x.y * v.x + m->y.y * v.y + m->z.y * v.z,
                       m->x.z * v.x + m->y.z * v.y + m->z.z * v.z};
}

#endif
