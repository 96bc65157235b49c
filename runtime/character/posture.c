// Up is turned by the shortest way, which carries the heading along. So no direction is special.
#include "posture.h"

#include "move_step.h"
#include "obstacles.h"
#include "raycast.h"

#define RADIANS_PER_DEGREE ((float)ND_PI / 180)
// Directions are the same if the sine of the angle between them is under this.
#define ALIGNED 1e-6f
// The body keeps up with its ground this many times faster than it turns in the air.
#define GROUND_HASTE 4.0f
// Gravity goes round an edge if it is within about 30 degrees of the contact there, and nearer to
// that than the face is by more than rounding. Both are cosines.
#define ROUND_EDGE 0.87f
#define SAME_WAY 1e-4f
// How far it looks for the ground under it, in metres.
#define LOOK_DOWN 100.0
// The cosine of a tilt, about 20 degrees, that it should not land with.
#define TIPPED 0.94f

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

static nd_gravity_query place_of(const nd_move_state *m, nd_point point) {
    return (nd_gravity_query){point, m->time, m->self.body};
}

// In the air between planets, its frame becomes that of the one that it is bound for.
static void follow_planet(nd_move_state *m) {
    nd_character *c = &m->self;
    uint32_t planet = nd_planet_of(m->field_store, m->pull.field);
    if (planet != 0 && planet != c->planet && !nd_is_grounded(c) && !c->just_placed &&
        !c->controls.fly) {
        nd_body carrier = m->field_store->fields.items[m->pull.field.index].def.carrier;
        if (carrier.generation != 0 || c->planet != 0) {
            nd_vec3 frame = carrier.generation == 0
                                ? ND_ZERO
                                : m->scene->bodies.items[carrier.index].velocity.linear;
            m->velocity = nd_add(m->velocity, nd_sub(c->frame_velocity, frame));
            c->frame_velocity = frame;
        }
    }
    c->planet = planet != 0 ? planet : c->planet;
}

// Its centre chooses the field. The direction is taken at its foot, which is what goes round an
// edge: the centre follows only as the body turns.
static void feel_gravity(nd_move_state *m) {
    const nd_character *c = &m->self;
    if (m->field_store->totals.fields > 0) {
        nd_gravity_query center = place_of(m, nd_capsule_center(m, nd_half_segment(c)));
        m->pull = nd_choose_field(m->field_store, m->scene, center, m->pull);
        m->pull.direction =
            nd_sample_field(m->field_store, m->scene, place_of(m, m->foot), m->pull).direction;
        follow_planet(m);
    }
    m->gravity = nd_scale(nd_sample_acceleration(m->scene, m->pull),
                          m->scene->bodies.items[c->body].settings.gravity_scale);
}

// On an edge it keeps to the face that it came from, so that the edge is a ledge; unless gravity
// is turning round the edge with it.
static nd_vec3 surface_up(const nd_character *c, nd_vec3 against_gravity) {
    nd_vec3 contact = nd_normalize_or(nd_negate(c->ground.offset), c->ground.normal);
    float with_gravity = nd_dot(contact, against_gravity);
    return !c->wedged &&
                   with_gravity > nd_max(nd_dot(contact, c->ground.normal) + SAME_WAY, ROUND_EDGE)
               ? against_gravity
               : c->ground.normal;
}

void nd_update_vertical(nd_move_state *m) {
    nd_character *c = &m->self;
    feel_gravity(m);
    nd_vec3 before = c->vertical;
    c->vertical = nd_normalize_or(nd_negate(m->gravity), c->vertical);
    if (c->settings.stick_to_surface && nd_is_grounded(c)) {
        c->vertical = surface_up(c, c->vertical);
    }
    if (nd_is_grounded(c) && !nd_is_walkable(c, c->ground.normal)) {
        nd_leave_ground(m, 0);
    }
    if (nd_dot(before, c->vertical) < 0) {
        c->jumping = false;
        c->ledge_reach = c->settings.metrics.radius;
    }
}

// In the air it turns to meet the ground that it is falling toward. While it is far from that, its
// fall is held back enough for it to land on its feet.
static nd_vec3 prepare_landing(nd_move_state *m, nd_vec3 up) {
    nd_character *c = &m->self;
    nd_ray_hit hit = nd_cast_ray(m->scene, (nd_ray){nd_capsule_center(m, nd_half_segment(c)),
                                                    nd_negate(c->vertical), LOOK_DOWN,
                                                    c->settings.ground_layers, c->body});
    if (hit.body == ND_NONE) {
        c->orbiting =
            m->pull.field.generation != 0 &&
            m->field_store->fields.items[m->pull.field.index].def.kind != ND_FIELD_UNIFORM;
        return c->vertical;
    }
    float rate = c->settings.metrics.align_speed_deg * RADIANS_PER_DEGREE;
    if (nd_dot(up, c->vertical) < TIPPED && rate > 0) {
        float turning =
                  (float)nd_atan2(nd_length(nd_cross(up, c->vertical)), nd_dot(up, c->vertical)) /
                  rate,
              most = nd_max((float)hit.distance - nd_character_height(c) / 2, 0) / turning;
        m->velocity = nd_add_scaled(m->velocity, c->vertical,
                                    nd_max(-nd_dot(m->velocity, c->vertical) - most, 0));
    }
    return nd_is_walkable(c, hit.normal) ? hit.normal : c->vertical;
}

// The pivot is this far along its up from its foot.
static void turn_about(nd_move_state *m, nd_vec3 turn, float pivot) {
    nd_vec3 up = nd_capsule_axis(m);
    m->rotation = nd_quat_turn(m->rotation, turn);
    m->foot = nd_offset(m->foot, nd_scale(nd_sub(up, nd_capsule_axis(m)), pivot));
}

// On the ground it turns about its foot, and in the air about its middle. Under the world's own
// gravity, one that does not stick to surfaces simply stays upright.
static void align(nd_move_state *m, float duration) {
    nd_character *c = &m->self;
    c->orbiting = false;
    bool grounded = nd_is_grounded(c),
         falling = !grounded && !c->controls.fly && !nd_is_zero(m->gravity) &&
                   (m->pull.field.generation != 0 || c->settings.stick_to_surface);
    nd_vec3 up = nd_capsule_axis(m), wanted = falling ? prepare_landing(m, up) : c->vertical;
    float most = c->settings.metrics.align_speed_deg * RADIANS_PER_DEGREE * duration;
    nd_vec3 turn = turn_toward(up, wanted, nd_rotate(m->rotation, (nd_vec3){1, 0, 0}),
                               grounded ? GROUND_HASTE * most : most);
    if (nd_is_zero(turn)) {
        return;
    }
    nd_pose before = {m->foot, m->rotation};
    turn_about(m, turn, grounded ? 0 : nd_half_segment(c));
    if (nd_dot(up, wanted) < TIPPED && nd_is_jammed(m)) {
        // With no room to turn over, it changes ends: that fills the same space.
        m->foot = before.position;
        m->rotation = before.rotation;
        if (nd_dot(up, wanted) < 0) {
            turn_about(m, nd_rotate(m->rotation, (nd_vec3){0, 0, (float)ND_PI}),
                       nd_half_segment(c));
        }
    }
}

void nd_set_upright(nd_move_state *m) {
    nd_vec3 up = nd_capsule_axis(m);
    if (nd_dot(up, m->self.vertical) < 1 - ALIGNED && !nd_has_room(m, nd_current_capsule(m))) {
        turn_about(
            m,
            turn_toward(up, m->self.vertical, nd_rotate(m->rotation, (nd_vec3){1, 0, 0}), FLT_MAX),
            -m->self.settings.metrics.radius);
        nd_update_vertical(m);
    }
}

void nd_turn_body(nd_move_state *m, float duration) {
    const nd_character *c = &m->self;
    align(m, duration);
    nd_vec3 up = nd_capsule_axis(m), forward = nd_rotate(m->rotation, (nd_vec3){0, 0, -1}),
            wish = nd_is_zero(c->controls.face) ? c->controls.move : c->controls.face,
            level = nd_reject(wish, up);
    if (nd_length_squared(level) > ALIGNED * nd_length_squared(wish)) {
        nd_vec3 turn =
            turn_toward(forward, nd_normalize_or(level, forward), up,
                        c->settings.metrics.turn_speed_deg * RADIANS_PER_DEGREE * duration);
        m->rotation = nd_quat_turn(m->rotation, nd_scale(up, nd_dot(turn, up)));
    }
}

void nd_crouch_or_stand(nd_move_state *m) {
    nd_character *c = &m->self;
    bool wanted = c->controls.crouch && !c->controls.fly;
    if (c->crouching && !wanted) {
        nd_round growth = nd_current_capsule(m);
        c->crouching = false;
        growth.ends[0] = growth.ends[1];
        growth.ends[1] = nd_current_capsule(m).ends[1];
        growth.radius -= ND_SKIN; // A wall that it leans on is not in the way.
        wanted = !nd_has_room(m, growth);
    }
    c->crouching = wanted;
}
