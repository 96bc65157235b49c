// Keeps the constraints of a contact on turning ground up to date through a tick. Only
// contact_kernel.c uses it.
//
// With fixed lever arms, a body that rides on a turntable would leave along the tangent in every
// tick. So the Jacobians are those of the start of each substep, and the velocity that they hold is
// that of the chord which the ground's point follows in it, as in the RATTLE integrator.
#ifndef ND_CONTACT_TURNING_H
#define ND_CONTACT_TURNING_H

#include "contact_constraint.h"

// Converts one bit for each lane to a mask.
ND_INLINE nd_mask lanes_in(uint32_t bits) {
    nd_mask lane_bits = {0};
    for (int i = 0; i < ND_LANES; i++) {
        lane_bits[i] = 1 << i;
    }
    return (lane_bits & (int32_t)bits) != 0;
}

ND_INLINE nd_lane3 select3(nd_mask where, nd_lane3 then, nd_lane3 otherwise) {
    return (nd_lane3){nd_select(where, then.x, otherwise.x), nd_select(where, then.y, otherwise.y),
                      nd_select(where, then.z, otherwise.z)};
}

// Returns the chord's velocity minus the tangent's, for a body that A carries round. With A's
// angular velocity w, a substep h, and the chord's velocity u relative to A's centre, the series is
// (h / 2) w x u - (h^2 / 12) w x (w x u).
ND_INLINE nd_lane3 chord_velocity(const spatial_pair *v, float substep) {
    nd_lane3 half_turn = nd_scale3(v->a.angular, nd_lane_of(substep / 2));
    nd_lane3 first = nd_cross3(half_turn, nd_sub3(v->b.linear, v->a.linear));
    return nd_add_scaled3(first, nd_cross3(half_turn, first), nd_lane_of(-1.0f / 3));
}

// Returns the speed at which the Jacobians see the gaps open while the bodies turn as one, and
// exactly 0 in the other lanes.
ND_INLINE nd_lane chord_normal_speed(const normal_constraint *c, nd_lane3 chord) {
    return nd_select(lanes_in(c->turning_together), nd_dot3(c->normal, chord), nd_lane_of(0));
}

// Rotates `vector` by a small rotation vector, to second order, in the lanes of the mask.
ND_INLINE void rotate_where(nd_mask where, nd_lane3 turn, nd_lane3 *vector) {
    nd_lane3 first = nd_cross3(turn, *vector);
    *vector = select3(
        where, nd_add_scaled3(nd_add3(*vector, first), nd_cross3(turn, first), nd_lane_of(0.5f)),
        *vector);
}

// Moves the lever arms and directions on by one substep. The other lanes keep their bits.
ND_INLINE void advance_jacobians(normal_constraint *c, friction_constraint *f, int points,
                                 const spatial_pair *v, float substep) {
    nd_mask together = lanes_in(c->turning_together);
    nd_lane3 turn = nd_scale3(v->a.angular, nd_lane_of(substep));
    nd_lane3 offset = nd_add_scaled3(nd_sub3(f->arm_a, f->arm_b), nd_sub3(v->b.linear, v->a.linear),
                                     nd_lane_of(substep));
    rotate_where(together, turn, &c->normal);
    rotate_where(together, turn, &f->tangent);
    rotate_where(together, turn, &f->arm_b);
    f->arm_a = select3(lanes_in(c->turning), nd_add3(f->arm_b, offset), f->arm_a);
    for (int i = 0; i < points; i++) {
        rotate_where(together, turn, &c->points[i].angular_a);
        rotate_where(together, turn, &c->points[i].angular_b);
    }
}

#endif
