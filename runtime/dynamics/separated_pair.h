// A cached separating axis, for two convex bodies that are near each other but do not touch.
//
// Most pairs in a tumbling heap are like that. A direction that separated them a tick ago nearly
// always still does, and measuring along it costs a small part of a full test.
#ifndef ND_SEPARATED_PAIR_H
#define ND_SEPARATED_PAIR_H

#include "broad_phase.h"

// A pair holds each component of its direction as an integer up to this. Any direction gives a true
// bound, so the rounding only makes the bound a little lower.
#define ND_DIRECTION_STEPS 511

// Stores a unit vector in world axes, from A toward B, as the pair's direction.
static inline void nd_remember_direction(const nd_scene *scene, nd_pair *pair, nd_vec3 direction) {
    nd_vec3 local = nd_unrotate(scene->bodies.items[pair->a].pose.rotation, direction);
    local = nd_is_within(local, 1.001f) ? nd_scale(local, ND_DIRECTION_STEPS) : ND_ZERO;
    pair->apart_x = (int)local.x;
    pair->apart_y = (int)local.y;
    pair->apart_z = (int)local.z;
}

// How far a convex body reaches from its centre of mass, along a unit vector in its own space.
ND_INLINE float nd_body_extent(const nd_rigid_body *body, nd_vec3 direction) {
    const nd_convex *convex = &body->settings.shape->convex;
    return (convex->is_box ? nd_dot(nd_abs(direction), convex->half_size)
                           : nd_support_distance(convex, direction) + convex->radius) -
           nd_dot(direction, body->local_center);
}

// If a pair's bodies stay more than the contact margin apart throughout the tick, along its cached
// direction, returns their gap now. Otherwise returns 0. A pair that has no direction yet uses the
// line between the centres.
ND_INLINE float nd_lasting_gap(const nd_scene *scene, const nd_pair *pair) {
    const nd_rigid_body *a = &scene->bodies.items[pair->a], *b = &scene->bodies.items[pair->b];
    if (!nd_is_convex(a->settings.shape) || !nd_is_convex(b->settings.shape)) {
        return 0;
    }
    nd_vec3 offset = nd_displacement(a->pose.position, b->pose.position),
            in_a = {(float)pair->apart_x, (float)pair->apart_y, (float)pair->apart_z};
    in_a = nd_normalize_or(nd_is_zero(in_a) ? nd_unrotate(a->pose.rotation, offset) : in_a, ND_UP);
    nd_vec3 direction = nd_rotate(a->pose.rotation, in_a);
    float gap = nd_dot(offset, direction) - nd_body_extent(a, in_a) -
                nd_body_extent(b, nd_unrotate(b->pose.rotation, nd_negate(direction)));
    nd_motion next_a = scene->motions.items[pair->a].next,
              next_b = scene->motions.items[pair->b].next;
    float closing = nd_max(nd_dot(nd_sub(next_a.travel, next_b.travel), direction), 0) *
                        nd_contact_horizon(scene) +
                    next_a.rotation_distance + next_b.rotation_distance;
    return gap - closing > scene->contact_margin ? gap : 0;
}

#endif
