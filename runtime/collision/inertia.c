// Conditions, combines and diagonalises inertia tensors.
#include "inertia.h"

// No principal moment of inertia may be much under this fraction of the three moments' sum. A
// needle's smallest moment would otherwise be lost to rounding when the tensor is rotated.
#define MIN_MOMENT_FRACTION 1e-5f
// A product of inertia under this fraction of the moments' sum is taken for rounding, so that a
// symmetric hull has its own axes as its principal ones.
#define NEGLIGIBLE_PRODUCT 1e-6f
// Jacobi's method converges quadratically, and this many sweeps reach a float's precision.
#define JACOBI_SWEEPS 6

nd_inertia nd_make_inertia(nd_sym3 m) {
    float min_moment = MIN_MOMENT_FRACTION * (m.xx + m.yy + m.zz);
    bool isotropic =
        fabsf(m.xx - m.yy) + fabsf(m.yy - m.zz) + fabsf(m.xy) + fabsf(m.xz) + fabsf(m.yz) <
        min_moment;
    nd_sym3 inverse = nd_sym_inverse(m);
    // The trace of the inverse is at least 1 / (the smallest principal moment).
    float inverse_trace = inverse.xx + inverse.yy + inverse.zz;
    if (!(inverse_trace > 0 && inverse_trace * min_moment < 1)) {
        m.xx += min_moment;
        m.yy += min_moment;
        m.zz += min_moment;
    }
    return (nd_inertia){m, nd_sym_inverse(m), 1, isotropic};
}

nd_inertia nd_inertia_from_moments(nd_principal_inertia principal) {
    nd_vec3 m = principal.moments;
    m = nd_vec3_max(m, nd_splat(MIN_MOMENT_FRACTION * (m.x + m.y + m.z)));
    nd_vec3 ratios = nd_abs((nd_vec3){(m.y - m.z) / m.x, (m.z - m.x) / m.y, (m.x - m.y) / m.z});
    nd_sym3 tensor = {.xx = m.x, .yy = m.y, .zz = m.z},
            inverse = {.xx = 1 / m.x, .yy = 1 / m.y, .zz = 1 / m.z};
    return (nd_inertia){
        nd_sym_rotate(&tensor, principal.rotation), nd_sym_rotate(&inverse, principal.rotation),
        nd_max(nd_max_component(ratios), 1), nd_max_component(ratios) < MIN_MOMENT_FRACTION};
}

// Returns the smallest rotation about `axis` that clears the product of inertia of the other two
// axes. `difference` is the first of their moments minus the second.
static nd_quat jacobi_rotation(nd_vec3 axis, float product, float difference) {
    // The angle a has tan 2a = 2 product / difference. Each of the next lines halves an angle.
    float ratio = difference / (2 * product);
    float tangent = (ratio < 0 ? -1.0f : 1.0f) / (fabsf(ratio) + sqrtf(1 + ratio * ratio));
    axis = nd_scale(axis, tangent / (1 + sqrtf(1 + tangent * tangent)));
    return nd_quat_normalize((nd_quat){axis.x, axis.y, axis.z, 1});
}

// Jacobi's eigenvalue method: rotates the axes until every product of inertia is zero.
nd_principal_inertia nd_principal_axes(nd_sym3 tensor) {
    float negligible = NEGLIGIBLE_PRODUCT * (tensor.xx + tensor.yy + tensor.zz);
    nd_quat rotation = ND_IDENTITY;
    nd_sym3 m = tensor;
    for (int step = 0; step < 3 * JACOBI_SWEEPS; step++) {
        int axis = step % 3;
        float product = nd_component((nd_vec3){m.yz, m.xz, m.xy}, axis),
              difference = nd_component((nd_vec3){m.yy - m.zz, m.zz - m.xx, m.xx - m.yy}, axis);
        if (fabsf(product) > negligible) {
            nd_vec3 about = {(float)(axis == 0), (float)(axis == 1), (float)(axis == 2)};
            rotation = nd_quat_normalize(
                nd_quat_multiply(rotation, jacobi_rotation(about, product, difference)));
            m = nd_sym_rotate(&tensor, nd_quat_inverse(rotation));
        }
    }
    return (nd_principal_inertia){{m.xx, m.yy, m.zz}, rotation};
}

nd_sym3 nd_add_inertia(nd_sym3 sum, nd_sym3 own, nd_vec3 arm, float share) {
    return (nd_sym3){sum.xx + share * (own.xx + arm.y * arm.y + arm.z * arm.z),
                     sum.yy + share * (own.yy + arm.x * arm.x + arm.z * arm.z),
                     sum.zz + share * (own.zz + arm.x * arm.x + arm.y * arm.y),
                     sum.xy + share * (own.xy - arm.x * arm.y),
                     sum.xz + share * (own.xz - arm.x * arm.z),
                     sum.yz + share * (own.yz - arm.y * arm.z)};
}

nd_mass_distribution nd_combine_masses(nd_mass_distribution a, nd_mass_distribution b) {
    double amount = a.amount + b.amount;
    float share_a = (float)(a.amount / amount), share_b = (float)(b.amount / amount);
    nd_vec3 center = nd_lerp(a.center, b.center, share_b);
    nd_sym3 tensor = nd_add_inertia((nd_sym3){0}, a.tensor, nd_sub(a.center, center), share_a);
    return (nd_mass_distribution){
        amount, center, nd_add_inertia(tensor, b.tensor, nd_sub(b.center, center), share_b)};
}
