// Keeps a taut linkage from shaking apart. Only joint_kernel.c uses it.
//
// A force on a lever arm acts as a torsion spring, whose stiffness is the force times the arm. On a
// light link under a heavy load, that spring is far too fast for the substep. So the link is given
// the inertia that it lacks (after Andrews, Teichmann and Kry, Geometric Stiffness, 2017). A taut
// distance joint is likewise a spring across its length, and its two sway rows add mass there.
//
// The torque of a ball joint's cone turns with the bodies, and so is a spring about every axis.
//
// A `stiffness` here is (w h)^2, for the spring's angular frequency w and the substep h. Inertia is
// added where it is over 1, and a step would be unstable from 4.
#ifndef ND_LINKAGE_STIFFNESS_H
#define ND_LINKAGE_STIFFNESS_H

#include "linkage_data.h"

// A substep is solved again if its impulses need this many times the inertia that it was given.
#define MAX_STIFFNESS_RISE 3.0f
// It is then given this many times what they need, since with more inertia they will grow.
#define LOAD_MARGIN 2.0f
// In each substep, added inertia loses this fraction of its spin relative to the rest. That damps a
// chain's vibration, and leaves its swing alone.
#define ADDED_INERTIA_DAMPING 0.5f
// More stiffness than this is not made up for, because the sum would not invert well in floats.
#define MAX_STIFFNESS 1e5f
// A distance joint sways as if it were at least this long, in metres.
#define MIN_SWAY_LENGTH 0.01f

ND_INLINE nd_lane trace_of(const nd_lane_sym3 *m) {
    return m->xx + m->yy + m->zz;
}

// Returns the lever arm at which a joint pushes one of its bodies. Both are pushed at B's anchor,
// except by a distance joint, which pulls along the line between the two.
ND_INLINE nd_lane3 lever_arm(const nd_pattern_block *block, const lane_frames *now, int side) {
    return side == 0 && block->joint.layout.type != ND_JOINT_DISTANCE
               ? nd_add3(now->arms[0], now->separation)
               : now->arms[side];
}

// For an impulse p on the arm r, the inertia wanted is K = h p (|r| - r r^T / |r|), and the
// stiffness is half the trace of K times the inverse inertia.
ND_INLINE void find_leverage(const linkage *l, const nd_pattern_block *block, lane_joint *joint) {
    for (int side = 0; side < 2; side++) {
        const nd_lane_sym3 *inverse = &l->bodies[block->joint.bodies[side]].inverse_inertia;
        nd_lane3 arm = lever_arm(block, &joint->now, side);
        nd_lane length = nd_length3(arm),
                along = nd_dot3(arm, nd_sym_apply3(inverse, arm)) * nd_lane_inverse(length);
        joint->leverage[side] =
            0.5f * l->substep * nd_lane_max(length * trace_of(inverse) - along, nd_lane_of(0));
    }
}

// Returns the mass that a distance joint's tension asks for across it, under the impulse `load`.
ND_INLINE nd_lane sway_mass(const linkage *l, const lane_joint *joint, nd_lane load) {
    return l->substep * load /
           nd_lane_max(nd_length3(joint->now.separation), nd_lane_of(MIN_SWAY_LENGTH));
}

// Returns the fraction of added inertia that carries momentum over from the last pass. Inertia that
// is new starts at rest, since otherwise it would bring energy with it.
ND_INLINE nd_lane carried_fraction(nd_lane stiffness, nd_lane held_stiffness) {
    nd_lane old = nd_lane_max(held_stiffness - 1, nd_lane_of(0)) * nd_lane_inverse(stiffness - 1);
    return nd_lane_min(old, nd_lane_of(1));
}

// Returns how far the velocity of added inertia is drawn toward the common spin in this pass.
ND_INLINE nd_lane damping_of(const linkage *l) {
    return nd_lane_of(begins_substep(l) ? ADDED_INERTIA_DAMPING : 0);
}

// With M the inverse inertia and K the added inertia, the inverse of their sum is (1 + M K)^-1 M.
ND_INLINE void add_inertia(lane_body *body) {
    nd_lane_sym3 *k = &body->added_inertia, m = body->inverse_inertia;
    nd_lane scale = nd_lane_clamp(body->stiffness - 1, nd_lane_of(0), nd_lane_of(MAX_STIFFNESS)) *
                    nd_lane_inverse(body->stiffness);
    *k = (nd_lane_sym3){k->xx * scale, k->yy * scale, k->zz * scale,
                        k->xy * scale, k->xz * scale, k->yz * scale};
    nd_lane3 x = nd_sym_apply3(&m, (nd_lane3){k->xx, k->xy, k->xz}),
             y = nd_sym_apply3(&m, (nd_lane3){k->xy, k->yy, k->yz}),
             z = nd_sym_apply3(&m, (nd_lane3){k->xz, k->yz, k->zz});
    x.x += 1;
    y.y += 1;
    z.z += 1;
    nd_lane inverse = nd_lane_inverse(nd_dot3(x, nd_cross3(y, z)));
    nd_lane3 first = nd_sym_apply3(&m, nd_scale3(nd_cross3(y, z), inverse)),
             second = nd_sym_apply3(&m, nd_scale3(nd_cross3(z, x), inverse)),
             third = nd_sym_apply3(&m, nd_scale3(nd_cross3(x, y), inverse));
    nd_mask stiff = body->stiffness > 1;
    body->steady_inverse = (nd_lane_sym3){nd_select(stiff, first.x, m.xx),
                                          nd_select(stiff, second.y, m.yy),
                                          nd_select(stiff, third.z, m.zz),
                                          nd_select(stiff, 0.5f * (first.y + second.x), m.xy),
                                          nd_select(stiff, 0.5f * (first.z + third.x), m.xz),
                                          nd_select(stiff, 0.5f * (second.z + third.y), m.yz)};
}

// Sets each body's `stiffness` and `steady_inverse` for the joints' present `load`.
static void steady_bodies(const linkage *l) {
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].stiffness = nd_lane_of(0);
        l->bodies[i].steady_inverse = l->bodies[i].inverse_inertia;
    }
    nd_mask stiff = {0};
    for (uint32_t end = 0; end < 2 * l->pattern->joint_count; end++) {
        lane_body *body = &l->bodies[l->blocks[end / 2].joint.bodies[end % 2]];
        body->stiffness += l->joints[end / 2].load * l->joints[end / 2].leverage[end % 2];
        body->stiffness +=
            0.5f * l->substep * l->joints[end / 2].cone_load * trace_of(&body->inverse_inertia);
        stiff |= body->stiffness > 1;
    }
    l->flags->steadied = nd_any(stiff);
    if (!l->flags->steadied) {
        return;
    }
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        l->bodies[i].added_inertia = (nd_lane_sym3){0};
    }
    for (uint32_t end = 0; end < 2 * l->pattern->joint_count; end++) {
        const nd_pattern_block *block = &l->blocks[end / 2];
        nd_lane_sym3 *k = &l->bodies[block->joint.bodies[end % 2]].added_inertia;
        nd_lane3 r = lever_arm(block, &l->joints[end / 2].now, (int)(end % 2)),
                 s = nd_scale3(r, l->substep * l->joints[end / 2].load *
                                      nd_lane_inverse(nd_length3(r)));
        nd_lane even = l->substep * l->joints[end / 2].cone_load;
        *k = (nd_lane_sym3){k->xx + (r.y * s.y + r.z * s.z + even),
                            k->yy + (r.x * s.x + r.z * s.z + even),
                            k->zz + (r.x * s.x + r.y * s.y + even),
                            k->xy - r.x * s.y,
                            k->xz - r.x * s.z,
                            k->yz - r.y * s.z};
    }
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        add_inertia(&l->bodies[i]);
    }
}

// Returns the mean spin of all the added inertia, in which a distance joint's sway mass counts as a
// rod. Drawing each part toward this mean can only take energy away.
static nd_lane3 common_spin(const linkage *l) {
    nd_lane3 momentum = {0};
    nd_lane inertia = nd_lane_of(0);
    for (uint32_t i = 0; l->flags->steadied && i < l->pattern->body_count; i++) {
        const lane_body *body = &l->bodies[i];
        momentum = nd_add3(momentum, nd_sym_apply3(&body->added_inertia, body->held.angular));
        inertia += 0.5f * trace_of(&body->added_inertia);
    }
    for (uint32_t j = 0; j < l->pattern->joint_count; j++) {
        const nd_pattern_block *block = &l->blocks[j];
        nd_lane3 line = l->joints[j].now.separation;
        for (uint32_t i = block->end_row - 2;
             block->joint.layout.type == ND_JOINT_DISTANCE && i < block->end_row; i++) {
            nd_lane mass = nd_lane_inverse(l->rows[i].compliance),
                    speed =
                        row_speed(&l->rows[i], l->kinds[i], &l->bodies[block->joint.bodies[0]].held,
                                  &l->bodies[block->joint.bodies[1]].held);
            momentum = nd_add_scaled3(momentum, nd_cross3(line, l->rows[i].linear), mass * speed);
            inertia += 0.5f * mass * nd_dot3(line, line);
        }
    }
    return nd_scale3(momentum, nd_lane_inverse(inertia));
}

// Sets each body's `velocity`. Whatever has changed its spin since the last pass did not know of
// the added inertia, so the two now share their angular momentum.
static void share_momentum(const linkage *l, nd_lane3 common) {
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        lane_body *body = &l->bodies[i];
        body->velocity = body->incoming;
        if (l->flags->steadied) {
            nd_lane3 spin = body->incoming.angular, held = body->held.angular;
            nd_lane3 own = nd_scale3(nd_add_scaled3(held, nd_sub3(common, held), damping_of(l)),
                                     carried_fraction(body->stiffness, body->held_stiffness));
            nd_lane3 torque = nd_sym_apply3(&body->added_inertia, nd_sub3(own, spin));
            body->velocity.angular =
                nd_select3(body->stiffness > 1,
                           nd_add3(spin, nd_sym_apply3(&body->steady_inverse, torque)), spin);
        }
    }
}

#endif
