// Loads the solver's records of bodies into SIMD lanes, and stores them again. The contact kernel
// and the joint kernel share it.
#ifndef ND_BODY_LANES_H
#define ND_BODY_LANES_H

#include "contact_kernel.h"
#include "lanes.h"

#define UNROLL _Pragma("GCC unroll 16")

// The offset of a field, in floats.
#define FLOAT_OFFSET(type, field) ((int)(offsetof(type, field) / sizeof(float)))

// An nd_spatial_vector for each lane.
typedef struct lane_spatial {
    nd_lane3 linear, angular;
} lane_spatial;

// Finds each lane's record in an array of records of `size` bytes, for nd_gather and nd_scatter.
ND_INLINE void find_records(float *rows[ND_LANES], void *records, size_t size,
                            const uint32_t *indices) {
    UNROLL for (int i = 0; i < ND_LANES; i++) {
        rows[i] = (float *)((char *)records + indices[i] * size);
    }
}

ND_INLINE lane_spatial gather_spatial(void *records, size_t size, const uint32_t *slots) {
    float *rows[ND_LANES];
    find_records(rows, records, size, slots);
    return (lane_spatial){nd_gather(rows, 0).xyz,
                          nd_gather(rows, FLOAT_OFFSET(nd_spatial_vector, angular)).xyz};
}

// Other threads read the bodies that are not dynamic, so those lanes are written to a spare record.
ND_INLINE void scatter_spatial(nd_spatial_vector *records, const uint32_t *slots,
                               uint32_t read_only, lane_spatial value) {
    float *rows[ND_LANES];
    nd_spatial_vector spare;
    UNROLL for (int i = 0; i < ND_LANES; i++) {
        rows[i] = (float *)(read_only >> i & 1 ? &spare : &records[slots[i]]);
    }
    nd_scatter(rows, 0, (nd_lane4){value.linear, value.linear.z});
    nd_scatter(rows, FLOAT_OFFSET(nd_spatial_vector, angular),
               (nd_lane4){value.angular, value.angular.z});
}

// Loads the nd_inverse_mass that is `offset` floats into each record. Returns the inverse mass as
// it would be with no axis locks.
ND_INLINE nd_lane gather_mass(float *const rows[ND_LANES], int offset, nd_lane3 *mass,
                              nd_lane_sym3 *inertia) {
    nd_lane4 diagonal = nd_gather(rows, offset),
             rest = nd_gather(rows, offset + FLOAT_OFFSET(nd_inverse_mass, xy));
    nd_mask locked = (nd_mask)rest.w;
    nd_lane zero = nd_lane_of(0);
    *mass = (nd_lane3){nd_select((locked & 1) == 0, diagonal.w, zero),
                       nd_select((locked & 2) == 0, diagonal.w, zero),
                       nd_select((locked & 4) == 0, diagonal.w, zero)};
    *inertia = (nd_lane_sym3){diagonal.xyz.x, diagonal.xyz.y, diagonal.xyz.z,
                              rest.xyz.x,     rest.xyz.y,     rest.xyz.z};
    return diagonal.w;
}

#endif
