// The 3 x 3 response of two bodies at one point, and its solution, for each SIMD lane.
#ifndef ND_POINT_RESPONSE_H
#define ND_POINT_RESPONSE_H

#include "lane_maths.h"

// A direction is dropped if its pivot is under this fraction of the matrix's trace, as when both
// bodies are locked along it.
#define MIN_POINT_PIVOT 1e-6f

// Adds one body's part of the response of the anchors' velocity to an impulse. `r` is its arm.
ND_INLINE void add_point_response(nd_lane_sym3 *k, nd_lane3 inverse_mass,
                                  const nd_lane_sym3 *inverse_inertia, nd_lane3 r) {
    nd_lane zero = nd_lane_of(0);
    nd_lane3 x = nd_sym_apply3(inverse_inertia, (nd_lane3){zero, r.z, -r.y}),
             y = nd_sym_apply3(inverse_inertia, (nd_lane3){-r.z, zero, r.x}),
             z = nd_sym_apply3(inverse_inertia, (nd_lane3){r.y, -r.x, zero});
    k->xx += inverse_mass.x + (x.y * r.z - x.z * r.y);
    k->yy += inverse_mass.y + (y.z * r.x - y.x * r.z);
    k->zz += inverse_mass.z + (z.x * r.y - z.y * r.x);
    k->xy += x.z * r.x - x.x * r.z;
    k->xz += x.x * r.y - x.y * r.x;
    k->yz += y.x * r.y - y.y * r.x;
}

// Returns L D L^T, with 1 / D on the diagonal and L off it.
ND_INLINE nd_lane_sym3 factorize_point(nd_lane_sym3 k) {
    nd_lane least = MIN_POINT_PIVOT * (k.xx + k.yy + k.zz);
    nd_lane_sym3 f;
    f.xx = nd_lane_inverse(nd_lane_if(k.xx > least, k.xx));
    f.xy = k.xy * f.xx;
    f.xz = k.xz * f.xx;
    k.yy -= f.xy * k.xy;
    k.yz -= f.xy * k.xz;
    f.yy = nd_lane_inverse(nd_lane_if(k.yy > least, k.yy));
    f.yz = k.yz * f.yy;
    k.zz -= f.xz * k.xz + f.yz * k.yz;
    f.zz = nd_lane_inverse(nd_lane_if(k.zz > least, k.zz));
    return f;
}

// Returns the impulse that changes a velocity by `v`, given the factors of its response.
ND_INLINE nd_lane3 substitute_point(const nd_lane_sym3 *f, nd_lane3 v) {
    v.y -= f->xy * v.x;
    v.z = (v.z - f->xz * v.x - f->yz * v.y) * f->zz;
    v.y = v.y * f->yy - f->yz * v.z;
    v.x = v.x * f->xx - f->xy * v.y - f->xz * v.z;
    return v;
}

#endif
