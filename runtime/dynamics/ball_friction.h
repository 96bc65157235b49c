// The friction of ball joints, where it is weak. Only joint_kernel.c uses it.
//
// A tumbling ragdoll's joints stick and slip all the time, and as rows they would have its matrix
// factored again and again. So the torque is a load that the rows answer to. It is corrected once
// in each substep, from the slip that is left. Friction that is strong for its bodies' inertia
// would take too long to grip in this way, and has rows.
#ifndef ND_BALL_FRICTION_H
#define ND_BALL_FRICTION_H

#include "linkage_data.h"
#include "point_response.h"

// Each correction would stop this fraction of the slip, if the two bodies were alone. With more,
// the joints of one body would together overshoot.
#define FRICTION_RELAXATION 0.5f
// The anchors are taken to leave at least this fraction of the bodies' freedom to turn. Any less is
// lost to rounding.
#define LEAST_FREEDOM 1e-5f

// Where the impulse is kept among a record's `impulses`. A ball joint has far fewer rows than this.
#define FRICTION_IMPULSES (ND_MAX_JOINT_ROWS - 3)

ND_INLINE bool has_ball_friction(const nd_pattern_block *block) {
    return nd_has_law(block->joint.layout, ND_BALL_DRIVE, ND_LAW_WEAK_FRICTION);
}

// Returns the change in two bodies' relative spin for an angular impulse between them, while their
// anchors are held together.
static nd_lane_sym3 turning_response(const lane_body *a, const lane_body *b,
                                     const nd_lane3 arms[2]) {
    const nd_lane_sym3 *wa = &a->steady_inverse, *wb = &b->steady_inverse;
    nd_lane_sym3 point = {0};
    add_point_response(&point, a->inverse_mass, wa, arms[0]);
    add_point_response(&point, b->inverse_mass, wb, arms[1]);
    point = factorize_point(point);
    nd_lane3 spins[3], openings[3], holds[3];
    for (int i = 0; i < 3; i++) {
        nd_lane3 axis = nd_lane3_of((nd_vec3){i == 0, i == 1, i == 2}),
                 spin_a = nd_sym_apply3(wa, axis), spin_b = nd_sym_apply3(wb, axis);
        spins[i] = nd_add3(spin_a, spin_b);
        openings[i] = nd_add3(nd_cross3(spin_a, arms[0]), nd_cross3(spin_b, arms[1]));
        holds[i] = substitute_point(&point, openings[i]);
    }
    nd_lane least = LEAST_FREEDOM * (spins[0].x + spins[1].y + spins[2].z);
    return (nd_lane_sym3){spins[0].x - nd_dot3(openings[0], holds[0]) + least,
                          spins[1].y - nd_dot3(openings[1], holds[1]) + least,
                          spins[2].z - nd_dot3(openings[2], holds[2]) + least,
                          spins[0].y - nd_dot3(openings[0], holds[1]),
                          spins[0].z - nd_dot3(openings[0], holds[2]),
                          spins[1].z - nd_dot3(openings[1], holds[2])};
}

// Corrects each joint's `friction`. A joint that slips takes a step straight against its slip,
// since only then does a torque at its limit end up opposing it.
static void correct_ball_friction(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        const nd_pattern_block *block = &l->blocks[i];
        if (!has_ball_friction(block)) {
            continue;
        }
        lane_joint *joint = &l->joints[i];
        const lane_body *a = &l->bodies[block->joint.bodies[0]],
                        *b = &l->bodies[block->joint.bodies[1]];
        nd_lane_sym3 response = turning_response(a, b, joint->now.arms),
                     factors = factorize_point(response);
        nd_lane3 slip = nd_scale3(nd_sub3(b->incoming.angular, a->incoming.angular),
                                  nd_lane_of(FRICTION_RELAXATION)),
                 sticking = nd_sub3(joint->friction, substitute_point(&factors, slip));
        nd_lane inertia =
            nd_dot3(slip, slip) * nd_lane_inverse(nd_dot3(slip, nd_sym_apply3(&response, slip)));
        nd_lane3 slipping = nd_add_scaled3(joint->friction, slip, -inertia);
        nd_lane scale = nd_lane_min(joint->max_friction * nd_lane_inverse(impulse_size(slipping)),
                                    nd_lane_of(1));
        joint->friction = nd_select3(impulse_size(sticking) <= joint->max_friction, sticking,
                                     nd_scale3(slipping, scale));
    }
}

// Adds what the joints' friction has yet to apply to the bodies' `velocity`.
static void apply_ball_friction(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->joint_count; i++) {
        const nd_pattern_block *block = &l->blocks[i];
        if (has_ball_friction(block)) {
            lane_joint *joint = &l->joints[i];
            lane_body *a = &l->bodies[block->joint.bodies[0]],
                      *b = &l->bodies[block->joint.bodies[1]];
            joint->friction = nd_select3(joint->broken, (nd_lane3){0}, joint->friction);
            nd_lane3 change = nd_sub3(joint->friction, joint->applied_friction);
            a->velocity.angular =
                nd_sub3(a->velocity.angular, nd_sym_apply3(&a->steady_inverse, change));
            b->velocity.angular =
                nd_add3(b->velocity.angular, nd_sym_apply3(&b->steady_inverse, change));
        }
    }
}

#endif
