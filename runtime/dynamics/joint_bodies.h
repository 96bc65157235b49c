// Turns jointed bodies, and their inertias, in each substep. Only joint_kernel.c uses it.
#ifndef ND_JOINT_BODIES_H
#define ND_JOINT_BODIES_H

#include "body_lanes.h"
#include "gyroscopic.h"
#include "joint_kernel.h"
#include "lane_maths.h"

// The most that nd_lane_add_rotation can turn a body by at once, in radians.
#define MAX_SUBSTEP_TURN 8.0f

ND_INLINE nd_lane_sym3 gather_tensor(float *const rows[ND_LANES], int offset) {
    nd_lane4 first = nd_gather(rows, offset), last = nd_gather(rows, offset + 2);
    return (nd_lane_sym3){first.xyz.x, first.xyz.y, first.xyz.z, first.w, last.xyz.z, last.w};
}

// Does what nd_apply_gyroscopic_torque does, in the body's axes, for the lanes in `where`.
ND_INLINE nd_lane3 precess(const nd_lane_sym3 *tensor, const nd_lane_sym3 *inverse,
                           nd_lane asymmetry, nd_lane3 initial, nd_mask where, float time) {
    nd_lane allowed = nd_lane_min(asymmetry, nd_lane_of(ND_MAX_ASYMMETRY));
    nd_lane steps = nd_lane_round(nd_length3(initial) * allowed * (time / ND_MAX_GYRO_TURN)) + 1,
            step = time / steps * (allowed * nd_lane_inverse(asymmetry));
    nd_lane3 spin = initial;
    for (nd_mask going = where; nd_any(going); steps -= 1, going &= steps > 0) {
        nd_lane3 change = {0};
        for (int k = 0; k < ND_GYRO_ITERATIONS; k++) {
            nd_lane3 middle = nd_add_scaled3(spin, change, nd_lane_of(0.5f));
            change = nd_scale3(
                nd_sym_apply3(inverse, nd_cross3(nd_sym_apply3(tensor, middle), middle)), step);
        }
        spin = nd_select3(going, nd_add3(spin, change), spin);
    }
    nd_lane before = nd_dot3(initial, nd_sym_apply3(tensor, initial)),
            after = nd_dot3(spin, nd_sym_apply3(tensor, spin));
    nd_mask gained = (before > FLT_MIN) & (after > before * (1 + 4 * FLT_EPSILON));
    return nd_select3(gained, nd_scale3(spin, nd_lane_sqrt(before * nd_lane_inverse(after))), spin);
}

// Adds `change` to the vector that is `offset` floats into each record, in the lanes of `where`.
ND_INLINE void add_to_records(float *rows[ND_LANES], int offset, nd_mask where, nd_lane3 change) {
    float spare[8];
    nd_lane4 value = nd_gather(rows, offset);
    UNROLL for (int i = 0; i < ND_LANES; i++) {
        rows[i] = where[i] ? rows[i] : spare;
    }
    nd_scatter(rows, offset, (nd_lane4){nd_add3(value.xyz, change), value.w});
}

// The gyroscopic torque is added to the free velocity too, or the next substep would take it for
// the effect of a contact, and apply it again.
ND_INLINE void turn_inertias(const nd_joint_job *job, float *const records[ND_LANES],
                             const uint32_t *slots, nd_lane_quat rotation, nd_lane scale,
                             float time) {
    const int mass = FLOAT_OFFSET(nd_joint_body, mass),
              angular = FLOAT_OFFSET(nd_spatial_vector, angular);
    nd_mask turns = scale > 0;
    nd_lane_mat3 axes = nd_lane_matrix(rotation);
    nd_lane_sym3 tensor = gather_tensor(records, FLOAT_OFFSET(nd_joint_body, tensor)),
                 inverse = gather_tensor(records, FLOAT_OFFSET(nd_joint_body, inverse)),
                 world = nd_sym_rotate3(&inverse, &axes);
    nd_lane4 diagonal = nd_gather(records, mass), rest = nd_gather(records, mass + 4);
    diagonal.xyz =
        nd_select3(turns, nd_scale3((nd_lane3){world.xx, world.yy, world.zz}, scale), diagonal.xyz);
    rest.xyz =
        nd_select3(turns, nd_scale3((nd_lane3){world.xy, world.xz, world.yz}, scale), rest.xyz);
    nd_scatter(records, mass, diagonal);
    nd_scatter(records, mass + 4, rest);

    nd_lane asymmetry = nd_gather(records, FLOAT_OFFSET(nd_joint_body, asymmetry)).xyz.x;
    float *rows[ND_LANES];
    find_records(rows, job->contacts->velocities, sizeof(nd_spatial_vector), slots);
    nd_lane3 spin = nd_apply_transposed3(
        &axes, nd_limit_length3(nd_gather(rows, angular).xyz, nd_lane_of(ND_MAX_SPIN)));
    nd_lane3 change =
        nd_apply3(&axes, nd_sub3(precess(&tensor, &inverse, asymmetry, spin, turns, time), spin));
    add_to_records(rows, angular, turns, change);
    find_records(rows, job->contacts->integration, sizeof(nd_integration_terms), slots);
    add_to_records(rows, angular, turns, change);
}

// Lanes past the end repeat the last body, and so write the same values again.
static void turn_bodies(const nd_joint_job *job, const uint32_t *bodies, uint32_t count,
                        float time) {
    for (uint32_t first = 0; first < count; first += ND_LANES) {
        uint32_t slots[ND_LANES];
        float *records[ND_LANES], *displacements[ND_LANES];
        for (uint32_t i = 0; i < ND_LANES; i++) {
            slots[i] = job->contacts->slots[bodies[first + i < count ? first + i : count - 1]];
        }
        find_records(records, job->bodies, sizeof *job->bodies, slots);
        find_records(displacements, job->contacts->displacements, sizeof(nd_spatial_vector), slots);
        nd_lane3 turn = nd_gather(displacements, FLOAT_OFFSET(nd_spatial_vector, angular)).xyz;
        nd_lane4 last = nd_gather(records, FLOAT_OFFSET(nd_joint_body, turn));
        float max_turn = nd_min((float)ND_MAX_SPIN * job->contacts->substep, MAX_SUBSTEP_TURN);
        nd_lane_quat rotation = nd_lane_add_rotation(
            nd_gather(records, 0), nd_limit_length3(nd_sub3(turn, last.xyz), nd_lane_of(max_turn)));
        nd_scatter(records, 0, rotation);
        nd_scatter(records, FLOAT_OFFSET(nd_joint_body, turn), (nd_lane4){turn, last.w});
        if (nd_any(last.w > 0)) {
            turn_inertias(job, records, slots, rotation, last.w, time);
        }
    }
}

#endif
