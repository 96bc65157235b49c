// Integrates Euler's equation, I w' = -w x I w, for the inertia I and the angular velocity w.
//
// The method is the implicit midpoint rule, which conserves both the energy and the magnitude of
// the angular momentum. Explicit Euler would gain energy, and implicit Euler would lose it.
#include "gyroscopic.h"

nd_vec3 nd_apply_gyroscopic_torque(const nd_inertia *inertia, nd_quat rotation, nd_vec3 spin,
                                   float time) {
    spin = nd_limit_length(spin, ND_MAX_SPIN);
    float asymmetry = nd_min(inertia->asymmetry, ND_MAX_ASYMMETRY);
    int steps = 1 + (int)(nd_length(spin) * time * asymmetry / ND_MAX_GYRO_TURN);
    float step = time / (float)steps * (asymmetry / inertia->asymmetry);
    nd_vec3 initial = nd_unrotate(rotation, spin), local = initial;
    for (int i = 0; i < steps; i++) {
        nd_vec3 change = ND_ZERO;
        for (int k = 0; k < ND_GYRO_ITERATIONS; k++) {
            nd_vec3 middle = nd_add_scaled(local, change, 0.5f);
            nd_vec3 torque = nd_cross(nd_sym_apply(&inertia->tensor, middle), middle);
            change = nd_scale(nd_sym_apply(&inertia->inverse, torque), step);
        }
        local = nd_add(local, change);
    }
    // The error that the iteration leaves must not add energy.
    float energy_before = nd_dot(initial, nd_sym_apply(&inertia->tensor, initial));
    float energy_after = nd_dot(local, nd_sym_apply(&inertia->tensor, local));
    local = energy_before > 0 && energy_after > energy_before * (1 + 4 * FLT_EPSILON)
                ? nd_scale(local, sqrtf(energy_before / energy_after))
                : local;
    return nd_add(spin, nd_rotate(rotation, nd_sub(local, initial)));
}
