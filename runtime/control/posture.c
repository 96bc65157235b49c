// Up is turned by the shortest way, which carries the heading along. So no direction is special.
#include "posture.h"

#include "stride.h"

#define RADIANS_PER_DEGREE ((float)ND_PI / 180)
// Directions are the same if the sine of the angle between them is under this.
#define ALIGNED 1e-6f
// The body keeps up with its ground this many times faster than it turns in the air.
#define GROUND_HASTE 4.0f

// The rotation vector from one unit vector toward another, by `most` radians or less. Opposite ones
// turn about `axis`.
static nd_vec3 turn_toward(nd_vec3 from, nd_vec3 to, nd_vec3 axis, float most) {
    nd_vec3 across = nd_cross(from, to);
    float sine = nd_length(across), cosine = nd_dot(from, to);
    if (sine < ALIGNED && cosine > 0) {
        return ND_ZERO;
    }
    return nd_scale(sine < 1e3f * ALIGNED && cosine < 0 ? axis : nd_scale(across, 1 / sine),
                    nd_min((float)nd_atan2(sine, cosine), most));
}

void nd_find_vertical(nd_mover *m) {
    nd_character *c = &m->self;
    const nd_rigid_body *body = &m->scene->bodies.items[c->body];
    m->gravity = nd_scale(m->scene->totals.gravity, body->settings.gravity_scale);
    bool sticking = c->settings.stick_to_surface && nd_is_grounded(c);
    c->vertical =
        sticking ? c->footing.normal : nd_normalize_or(nd_negate(m->gravity), c->vertical);
    if (nd_is_grounded(c) && !nd_is_walkable(c, c->footing.normal)) {
        nd_leave_ground(m, c->settings.metrics.coyote_time);
    }
}

// On the ground it turns about its foot, and in the air about its middle.
static void align(nd_mover *m, float duration) {
    const nd_character *c = &m->self;
    bool grounded = nd_is_grounded(c);
    nd_vec3 up = nd_mover_up(m);
    float most = c->settings.metrics.align_speed_deg * RADIANS_PER_DEGREE * duration;
    nd_vec3 turn = turn_toward(up, c->vertical, nd_rotate(m->rotation, (nd_vec3){1, 0, 0}),
                               grounded ? GROUND_HASTE * most : most);
    if (!nd_is_zero(turn)) {
        m->rotation = nd_quat_turn(m->rotation, turn);
        m->foot = nd_offset(m->foot,
                            nd_scale(nd_sub(up, nd_mover_up(m)), grounded ? 0 : nd_half_spine(c)));
    }
}

void nd_turn_body(nd_mover *m, float duration) {
    const nd_character *c = &m->self;
    align(m, duration);
    nd_vec3 up = nd_mover_up(m), forward = nd_rotate(m->rotation, (nd_vec3){0, 0, -1}),
            wish = nd_is_zero(c->controls.face) ? c->controls.move : c->controls.face,
            level = nd_reject(wish, up);
    if (nd_length_squared(level) > ALIGNED * nd_length_squared(wish)) {
        nd_vec3 turn =
            turn_toward(forward, nd_normalize_or(level, forward), up,
                        c->settings.metrics.turn_speed_deg * RADIANS_PER_DEGREE * duration);
        m->rotation = nd_quat_turn(m->rotation, nd_scale(up, nd_dot(turn, up)));
    }
}

void nd_crouch_or_stand(nd_mover *m) {
    nd_character *c = &m->self;
    bool wanted = c->controls.crouch && !c->controls.fly;
    if (c->crouching && !wanted) {
        nd_round growth = nd_mover_capsule(m);
        c->crouching = false;
        growth.ends[0] = growth.ends[1];
        growth.ends[1] = nd_mover_capsule(m).ends[1];
        growth.radius -= ND_SKIN; // A wall that it leans on is not in the way.
        wanted = !nd_has_room(m, growth);
    }
    c->crouching = wanted;
}
