// A stride moves the capsule first and mends the result: the probe sets its height, and obstacles
// push it aside, by turns until both agree. One that cannot be mended is taken back.
#include "move_step.h"

#include "ground_probe.h"
#include "obstacles.h"

#define MOST_ROUNDS 6
// A stride that goes deeper into something than this share of the radius is taken again in parts,
// so that it cannot be squeezed through a gap that is a little too small.
#define DEEP_SHARE 0.125f
#define PARTS 4
// It follows ground down by this share of its radius, even if its step_height is less.
#define LEAST_SNAP_SHARE 0.1f
// Sheets are kept to within this many metres.
#define STEP_TOLERANCE 1e-3f
// In the air, an edge is caught if the feet have been within this share of the radius of it.
#define CATCH_SHARE 0.03f
// A wedged character is pressed in by this much, in metres, so that it stays in touch.
#define WEDGE_PRESS 2e-3f
// A character that leaves a surface faster than this, in m/s, does not land on it.
#define PARTING_SPEED 0.01f
// A new character this near the ground, in metres, is standing on it.
#define PLACING_GAP 0.01f

void nd_leave_ground(nd_move_state *m, float coyote_time) {
    nd_character *c = &m->self;
    if (nd_is_grounded(c)) {
        c->ledge_reach = nd_dot(c->ground.offset, c->vertical) + c->settings.metrics.radius;
    }
    c->ground = (nd_character_contact){0};
    c->wedged = false;
    c->coyote_time = coyote_time;
}

// Flimsy ground may be spinning, so it is measured where it is touched.
static nd_vec3 ground_velocity(const nd_move_state *m, nd_character_contact footing) {
    uint32_t body = footing.body.index;
    return nd_predicted_velocity(m, body, nd_is_light_ground(m, body) ? footing.offset : ND_ZERO);
}

void nd_match_ground_velocity(nd_move_state *m, float duration) {
    nd_character *c = &m->self;
    nd_body ground = c->ground.body;
    if (!nd_is_grounded(c)) {
        return;
    }
    if (m->scene->bodies.items[ground.index].generation != ground.generation) {
        nd_leave_ground(m, c->settings.metrics.coyote_time);
        return;
    }
    nd_vec3 change = nd_sub(ground_velocity(m, c->ground), c->frame_velocity);
    if (nd_is_light_ground(m, ground.index)) {
        // What is no bigger than its foot has most likely just been kicked by it.
        bool kicked = !nd_is_zero(c->controls.move) &&
                      m->scene->bodies.items[ground.index].settings.shape->outer_radius <
                          c->settings.metrics.radius;
        change = nd_limit_length(change, kicked ? 0 : ND_LIGHT_GROUND_ACCELERATION * duration);
    } else if (c->settings.model == ND_CHARACTER_FORCE) {
        // What its legs cannot match is a slide.
        nd_vec3 along = nd_reject(change, c->ground.normal),
                matched =
                    nd_limit_length(along, c->settings.metrics.ground_acceleration * duration);
        m->velocity = nd_add(m->velocity, nd_sub(matched, along));
    }
    c->frame_velocity = nd_add(c->frame_velocity, change);
}

// Rodrigues' formula, arranged to give only the difference, so that no rounding of a long arm
// creeps into a character that stands still.
static nd_vec3 swing_of(nd_vec3 arm, nd_vec3 turn) {
    nd_quat q = nd_quat_turn(ND_IDENTITY, turn);
    nd_vec3 axis = {q.x, q.y, q.z}, twice = nd_scale(nd_cross(axis, arm), 2);
    return nd_add_scaled(nd_cross(axis, twice), twice, q.w);
}

static void carry(nd_move_state *m, float duration) {
    nd_character *c = &m->self;
    uint32_t index = c->ground.body.index;
    nd_vec3 travel = nd_scale(c->frame_velocity, duration);
    if (nd_is_grounded(c) && !nd_is_light_ground(m, index) &&
        !nd_is_zero(m->scene->bodies.items[index].velocity.angular)) {
        nd_vec3 turn = nd_scale(m->scene->bodies.items[index].velocity.angular, duration),
                arm = nd_between(nd_predicted_pose(m, index).position, m->foot);
        travel = nd_add(travel, nd_sub(swing_of(arm, turn), nd_cross(turn, arm)));
        nd_vec3 up = nd_capsule_axis(m);
        m->rotation = nd_quat_turn(m->rotation, nd_scale(up, nd_dot(turn, up)));
        m->velocity = nd_add(m->velocity, swing_of(m->velocity, turn));
    }
    m->foot = nd_offset(m->foot, travel);
    m->carried = nd_add(m->carried, travel);
    m->time += duration;
    nd_match_ground_velocity(m, duration);
}

// The world's velocity is kept, and so is the heading, on the new plane.
static void take_footing(nd_move_state *m, nd_character_contact footing) {
    nd_character *c = &m->self;
    float speed = nd_length(m->velocity);
    if (footing.body.generation != c->ground.body.generation) {
        nd_vec3 frame = nd_is_light_ground(m, footing.body.index) ? c->frame_velocity
                                                                  : ground_velocity(m, footing),
                change = nd_sub(c->frame_velocity, frame);
        m->velocity = nd_add(m->velocity, change);
        c->frame_velocity = frame;
        if (!nd_is_grounded(c) || !nd_is_zero(change)) {
            speed = nd_length(nd_reject(m->velocity, c->vertical));
        }
    }
    c->ground = footing;
    c->jumping = false;
    m->velocity = nd_project_to_length(m->velocity, footing.normal, c->vertical, speed);
}

typedef struct attempt {
    nd_vec3 travel, earlier;
    nd_obstacles obstacles, pressed;
    float depth;
    uint32_t jammed_by;
    bool from_below;
    bool clear; // The last look found nothing to get out of.
} attempt;

// Returns whether the capsule had to be moved.
static bool get_clear(nd_move_state *m, attempt *a, float *lift) {
    nd_find_obstacles(m, &a->obstacles);
    nd_depenetration escape =
        nd_find_depenetration(m, &a->obstacles, a->travel, *lift, &a->pressed);
    m->foot = nd_offset(m->foot, escape.push);
    m->self.ground.offset = nd_sub(m->self.ground.offset, escape.push);
    *lift = nd_max(*lift - nd_dot(escape.push, m->self.vertical), 0);
    a->depth = nd_max(a->depth, escape.depth);
    a->jammed_by = escape.jammed_by;
    a->from_below = escape.from_below;
    a->clear = escape.depth == 0;
    return !nd_is_zero(escape.push);
}

static void rise_to(nd_move_state *m, nd_ground_hit support) {
    nd_vec3 rise = nd_scale(m->self.vertical, support.rise);
    m->foot = nd_offset(m->foot, rise);
    support.contact.offset = nd_sub(support.contact.offset, rise);
    take_footing(m, support.contact);
}

// `level` is a point of the ground that the stride began on. Returns false if there is none now.
static bool settle_on_ground(nd_move_state *m, attempt *a, nd_point level) {
    nd_character *c = &m->self;
    const nd_metrics *metrics = &c->settings.metrics;
    // Enough for the sharpest crest, or for what a heightfield has just done.
    float stride = nd_length(a->travel), risen = 0, no_lift = 0,
          give = 2 * stride + m->scene->bodies.items[c->ground.body.index].surge,
          snap = nd_max(metrics->step_height, nd_max(give, LEAST_SNAP_SHARE * metrics->radius)) +
                 STEP_TOLERANCE;
    nd_ground_probe probe = {.normal = c->ground.normal,
                             .lift = metrics->step_height + give + metrics->radius,
                             .drop = snap + metrics->radius,
                             .highest_edge = metrics->step_height + STEP_TOLERANCE,
                             .lowest = -snap,
                             .steps = true,
                             .travel = a->travel};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        nd_ground_hit support;
        probe.level = nd_between(m->foot, level);
        if (!nd_probe_ground(m, &probe, &support)) {
            return false;
        }
        rise_to(m, support);
        risen += support.rise;
        if (!get_clear(m, a, &no_lift)) {
            break;
        }
    }
    c->wedged = false;
    c->step_offset -= risen;
    // Ground that would lift it into the scenery is let go of.
    const nd_rigid_body *bodies = m->scene->bodies.items;
    return a->jammed_by == ND_NONE ||
           !(a->from_below || (bodies[a->jammed_by].settings.type == ND_BODY_STATIC &&
                               bodies[c->ground.body.index].settings.type != ND_BODY_STATIC));
}

static void land(nd_move_state *m, const attempt *a, nd_ground_hit support) {
    nd_character *c = &m->self;
    nd_character_contact contact = support.contact;
    // The stride went on past the moment of the landing.
    float fall = -nd_dot(a->travel, c->vertical),
          late = fall > 0 ? nd_clamp(support.rise / fall, 0, 1) : 0;
    nd_vec3 velocity = nd_add(c->frame_velocity, nd_lerp(m->velocity, a->earlier, late));
    m->landed = true;
    m->landed_on = contact.body;
    m->landing_speed = nd_max(
        nd_dot(nd_sub(nd_predicted_velocity(m, contact.body.index, contact.offset), velocity),
               c->vertical),
        0);
    contact.normal = c->vertical;
    nd_add_impact(m, contact, m->landing_speed);
    rise_to(m, support);
}

static bool may_land(const nd_move_state *m, nd_character_contact contact) {
    nd_vec3 theirs = nd_predicted_velocity(m, contact.body.index, contact.offset);
    return nd_dot(nd_sub(nd_add(m->self.frame_velocity, m->velocity), theirs), contact.normal) <
           PARTING_SPEED;
}

static nd_ground_probe air_probe(const nd_character *c, float drop) {
    float radius = c->settings.metrics.radius;
    return (nd_ground_probe){nd_scale(c->vertical, -radius),
                             c->vertical,
                             radius,
                             drop,
                             .highest_edge = c->ledge_reach + CATCH_SHARE * radius,
                             .lowest = -FLT_MAX};
}

// Returns true if it has landed on something that the probe finds.
static bool settle_in_air(nd_move_state *m, attempt *a, bool seeking, bool was_wedged) {
    nd_character *c = &m->self;
    float press = was_wedged ? WEDGE_PRESS : 0, climb = nd_dot(a->travel, c->vertical),
          lift = press + nd_max(-climb, 0), reach = c->ledge_reach;
    nd_point start = nd_offset(m->foot, nd_negate(a->travel));
    m->foot = nd_offset(m->foot, nd_scale(c->vertical, -press));
    for (int round = 0; round < MOST_ROUNDS; round++) {
        c->ledge_reach = nd_max(reach - nd_dot(nd_between(start, m->foot), c->vertical), 0);
        nd_ground_probe probe = air_probe(c, 0);
        nd_ground_hit support;
        if (seeking && nd_probe_ground(m, &probe, &support) && may_land(m, support.contact)) {
            land(m, a, support);
            return true;
        }
        if (!get_clear(m, a, &lift)) {
            break;
        }
    }
    nd_character_contact footing;
    if (seeking && nd_find_wedge(m, &a->obstacles, &footing) &&
        (was_wedged || may_land(m, footing))) {
        land(m, a, (nd_ground_hit){footing, 0});
        c->wedged = true;
    }
    return false;
}

static void note_walls(nd_move_state *m, const nd_obstacles *obstacles) {
    nd_character *c = &m->self;
    c->wall_count = 0;
    for (int i = 0; i < obstacles->count && c->wall_count < ND_MAX_WALLS; i++) {
        nd_character_contact contact = obstacles->items[i].contact;
        if (nd_is_wall(m, contact)) {
            c->walls[c->wall_count++] = contact;
        }
    }
}

static void settle(nd_move_state *m, const nd_move_state *before, attempt *a) {
    nd_character *c = &m->self;
    bool grounded = nd_is_grounded(c), was_wedged = c->wedged;
    nd_point level = nd_offset(m->foot, c->ground.offset);
    m->foot = nd_offset(m->foot, a->travel);
    if (grounded && settle_on_ground(m, a, level)) {
        return;
    }
    if (grounded) {
        *m = *before;
        m->foot = nd_offset(m->foot, a->travel);
        a->pressed.count = 0;
        nd_leave_ground(m, c->settings.metrics.coyote_time);
    }
    float no_lift = 0;
    nd_move_state falling = *m;
    if (settle_in_air(m, a, !c->controls.fly && c->jump_cooldown == 0, was_wedged) &&
        (get_clear(m, a, &no_lift) || !a->clear) &&
        !settle_on_ground(m, a, nd_offset(m->foot, c->ground.offset))) {
        *m = falling; // There is no room to stand where it would land.
        settle_in_air(m, a, false, false);
    }
    if (grounded && nd_is_grounded(c)) { // It was never off the ground.
        m->landed = before->landed;
        m->landing_speed = before->landing_speed;
    }
}

// `before` is a copy of the mover as it is.
static void try_travel(nd_move_state *m, nd_vec3 travel, nd_vec3 earlier,
                       const nd_move_state *before, attempt *a) {
    const nd_character *c = &m->self;
    a->travel =
        nd_is_grounded(c) ? nd_project_clamped(travel, c->ground.normal, c->vertical) : travel;
    a->earlier = earlier;
    a->pressed.count = 0;
    a->depth = 0;
    settle(m, before, a);
    if (a->pressed.count > 0) {
        nd_clip_velocity(m, &a->pressed);
    }
    note_walls(m, &a->obstacles);
}

// Whether it is as good as clear of everything, where it is.
static bool fits(const nd_move_state *m) {
    nd_obstacles obstacles, pressed = {0};
    nd_find_obstacles(m, &obstacles);
    return nd_find_depenetration(m, &obstacles, ND_ZERO, 0, &pressed).depth < 4 * ND_SKIN;
}

// Takes back a move that has left it inside something. If it is inside even where it was, it is
// being crushed, and may walk out if it can.
static void travel_or_stay(nd_move_state *m, nd_vec3 travel, nd_vec3 earlier,
                           const nd_move_state *before, attempt *a) {
    uint32_t jammed_by = a->jammed_by;
    if (a->clear) {
        return;
    }
    nd_move_state still = *before;
    if (!nd_is_zero(travel)) {
        try_travel(&still, ND_ZERO, earlier, before, a);
    }
    if (a->clear || fits(before)) {
        *m = a->clear ? still : *before;
        m->velocity = ND_ZERO;
    } else if (jammed_by != ND_NONE && nd_mass_class_of(m, jammed_by) == ND_MASS_IMMOVABLE) {
        m->crusher = jammed_by;
    }
}

void nd_move_step(nd_move_state *m, nd_vec3 travel, nd_vec3 earlier, float duration) {
    carry(m, duration);
    float deep = DEEP_SHARE * m->self.settings.metrics.radius;
    nd_move_state before = *m;
    attempt a;
    try_travel(m, travel, earlier, &before, &a);
    if (nd_length(travel) <= deep || (a.depth <= deep && a.clear)) {
        travel_or_stay(m, travel, earlier, &before, &a);
        return;
    }
    *m = before;
    travel = nd_scale(travel, 1.0f / PARTS);
    for (int part = 0; part < PARTS; part++) {
        before = *m;
        try_travel(m, travel, earlier, &before, &a);
        travel_or_stay(m, travel, earlier, &before, &a);
    }
}

// One that has no velocity of its own takes that of the ground just under it.
void nd_find_initial_ground(nd_move_state *m) {
    nd_character *c = &m->self;
    c->just_placed = false;
    c->ledge_reach = c->settings.metrics.radius;
    nd_ground_probe probe = air_probe(c, c->settings.metrics.height / 2);
    nd_ground_hit support;
    if (c->controls.fly || !nd_probe_ground(m, &probe, &support)) {
        return;
    }
    c->frame_velocity = ground_velocity(m, support.contact);
    m->velocity = nd_is_zero(m->velocity) ? ND_ZERO : nd_sub(m->velocity, c->frame_velocity);
    if (support.rise > -PLACING_GAP &&
        (may_land(m, support.contact) || nd_dot(m->velocity, c->vertical) <= 0)) {
        rise_to(m, support);
    }
}
