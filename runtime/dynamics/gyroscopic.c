// Euler's equation, I w' = -w x I w, by the implicit midpoint rule, which keeps both the energy and
// the size of the angular momentum. (Explicit Euler gains energy, and implicit Euler loses it.)
#include "gyroscopic.h"

// The midpoint is found by iteration. That converges quickly while a step turns the body by less
// than this many radians, since no moment of inertia is more than the sum of the other two.
#define MAX_TURN 0.25f
#define ITERATIONS 3

nd_vec3 nd_apply_gyroscopic_torque(const nd_shape *shape, nd_quat rotation, nd_vec3 spin,
                                   float time) {
    spin = nd_limit_length(spin, ND_MAX_SPIN);
    int steps = 1 + (int)(nd_length(spin) * time / MAX_TURN);
    float step = time / (float)steps;
    nd_vec3 first = nd_unrotate(rotation, spin), local = first;
    for (int i = 0; i < steps; i++) {
        nd_vec3 change = ND_ZERO;
        for (int k = 0; k < ITERATIONS; k++) {
            nd_vec3 middle = nd_add_scaled(local, change, 0.5f);
            nd_vec3 torque = nd_cross(nd_sym_apply(&shape->inertia, middle), middle);
            change = nd_scale(nd_sym_apply(&shape->inverse_inertia, torque), step);
        }
        local = nd_add(local, change);
    }
    // What the iteration left undone must not add energy.
    float before = nd_dot(first, nd_sym_apply(&shape->inertia, first));
    float after = nd_dot(local, nd_sym_apply(&shape->inertia, local));
    local = before > 0 && after > before * (1 + 4 * FLT_EPSILON)
                ? nd_scale(local, sqrtf(before / after))
                : local;
    return nd_add(spin, nd_rotate(rotation, nd_sub(local, first)));
}
