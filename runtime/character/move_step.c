// Moves the capsule first, and resolves collisions afterwards.
//
// The ground probe sets the capsule's height and depenetration pushes it out of obstacles,
// alternately, until both agree. A step that cannot be resolved is undone.
#include "move_step.h"

#include "ground_probe.h"
#include "hits.h"
#include "moving_ground.h"
#include "obstacles.h"
#include "swimming.h"

// The most alternations of the ground probe and depenetration in one step.
#define MAX_ITERATIONS 6
// A step that goes deeper into something than this fraction of the radius is taken again in this
// many parts, so that the capsule cannot be squeezed through a gap that is a little too small.
#define DEEP_FRACTION 0.125f
#define SUBDIVISIONS 4
// A character snaps down to the ground by this fraction of its radius, even if its step_height is
// less.
#define MIN_SNAP_FRACTION 0.1f
// A stair may be this many metres higher than step_height, so that rounding never blocks one of
// exactly that height.
#define STEP_TOLERANCE 1e-3f
// A falling character lands on an edge if its feet have been within this fraction of the radius of
// the edge's height.
#define LEDGE_CATCH_FRACTION 0.03f
// A wedged character is pressed down by this much, in metres, so that it stays in contact.
#define WEDGE_PRESS 2e-3f
// A character that leaves a surface faster than this, in m/s, does not land on it.
#define SEPARATING_SPEED 0.01f
// A new character this near the ground, in metres, is standing on it.
#define PLACEMENT_GAP 0.01f

// The inputs and the findings of one attempt at a step.
typedef struct move_attempt {
    nd_vec3 travel, start_velocity;
    nd_vec3 pushed;                  // How far obstacles have moved the capsule.
    nd_obstacles obstacles, pressed; // All that are near, and those that pushed the capsule.
    float depth;                     // The deepest penetration that was resolved, in metres.
    uint32_t jammed_by;              // This and `from_below` are as in the last nd_depenetration.
    bool from_below;
    bool clear; // Whether the last search found nothing to get out of.
} move_attempt;

// Pushes the capsule out of obstacles, and takes the height that this gains from `*lift`. Returns
// whether the capsule had to be moved.
static bool depenetrate(nd_move_state *state, move_attempt *attempt, float *lift) {
    nd_find_obstacles(state, &attempt->obstacles);
    nd_depenetration way_out =
        nd_find_depenetration(state, &attempt->obstacles, nd_add(attempt->travel, attempt->pushed),
                              *lift, &attempt->pressed);
    state->foot = nd_offset(state->foot, way_out.push);
    attempt->pushed = nd_add(attempt->pushed, way_out.push);
    state->character.ground.offset = nd_sub(state->character.ground.offset, way_out.push);
    *lift = nd_max(*lift - nd_dot(way_out.push, state->character.vertical), 0);
    attempt->depth = nd_max(attempt->depth, way_out.depth);
    attempt->jammed_by = way_out.jammed_by;
    attempt->from_below = way_out.from_below;
    attempt->clear = way_out.depth == 0;
    return !nd_is_zero(way_out.push);
}

// Moves the capsule vertically to rest on a hit, and makes that its ground.
static void rise_to(nd_move_state *state, nd_ground_hit hit) {
    nd_vec3 rise = nd_scale(state->character.vertical, hit.rise);
    state->foot = nd_offset(state->foot, rise);
    hit.contact.offset = nd_sub(hit.contact.offset, rise);
    nd_set_ground(state, hit.contact);
}

// Whether obstacles have pushed the capsule farther, leaving height aside, than its own travel.
static bool outruns(const nd_move_state *state, const move_attempt *attempt) {
    nd_vec3 level =
        nd_project_on_plane(nd_add(attempt->travel, attempt->pushed), state->character.vertical);
    return nd_length(level) > nd_length(attempt->travel) + 2 * ND_SKIN;
}

// Resolves a step of a character that is on the ground. `ground_point` is a point of the ground
// that the step began on. Returns false if there is no ground to stand on any more.
static bool resolve_on_ground(nd_move_state *state, move_attempt *attempt, nd_point ground_point) {
    nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    // The allowance covers the sharpest crest that the step can cross, and the rise of a morphing
    // heightfield.
    float distance = nd_length(attempt->travel), risen = 0, no_lift = 0,
          terrain_allowance =
              2 * distance + state->scene->bodies.items[character->ground.body.index].ground_rise,
          snap = nd_max(metrics->step_height,
                        nd_max(terrain_allowance, MIN_SNAP_FRACTION * metrics->radius)) +
                 STEP_TOLERANCE;
    nd_ground_probe probe = {.plane_normal = character->ground.normal,
                             .lift = metrics->step_height + terrain_allowance + metrics->radius,
                             .drop = snap + metrics->radius,
                             .highest_edge = metrics->step_height + STEP_TOLERANCE,
                             .lowest_point = -snap,
                             .climb_steps = true,
                             .travel = attempt->travel};
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        nd_ground_hit hit;
        probe.plane_point = nd_displacement(state->foot, ground_point);
        if (!nd_probe_ground(state, &probe, &hit)) {
            return false;
        }
        rise_to(state, hit);
        risen += hit.rise;
        if (!depenetrate(state, attempt, &no_lift)) {
            break;
        }
    }
    // Snapping down past a steep surface, such as the side of a boulder, would throw the capsule
    // sideways. It slides down instead.
    if (risen < -terrain_allowance - ND_SKIN && outruns(state, attempt)) {
        return false;
    }
    character->wedged = false;
    character->step_offset -= risen;
    // The character lets go of ground that would lift it into static scenery.
    const nd_rigid_body *bodies = state->scene->bodies.items;
    return attempt->jammed_by == ND_NONE ||
           !(attempt->from_below ||
             (bodies[attempt->jammed_by].settings.type == ND_BODY_STATIC &&
              bodies[character->ground.body.index].settings.type != ND_BODY_STATIC));
}

static void land(nd_move_state *state, const move_attempt *attempt, nd_ground_hit hit) {
    nd_character *character = &state->character;
    nd_character_contact contact = hit.contact;
    // The step went on past the moment of landing, so the velocity is interpolated back to that
    // moment.
    float fall = -nd_dot(attempt->travel, character->vertical),
          overshoot = fall > 0 ? nd_clamp(hit.rise / fall, 0, 1) : 0;
    nd_vec3 velocity = nd_add(character->frame_velocity,
                              nd_lerp(state->velocity, attempt->start_velocity, overshoot));
    state->landed = true;
    state->landed_on = contact.body;
    nd_vec3 closing =
        nd_sub(nd_predicted_velocity(state, contact.body.index, contact.offset), velocity);
    state->landing_speed = nd_max(nd_dot(closing, character->vertical), 0);
    state->impact_speed = nd_dot(closing, contact.normal);
    nd_character_contact level = contact;
    level.normal = character->vertical;
    float lost = nd_add_impact(state, level, state->landing_speed);
    nd_record_hit(state, contact, state->impact_speed - (state->landing_speed - lost));
    rise_to(state, hit);
}

// Whether the character is moving toward a surface, or at least not clearly away from it.
static bool may_land(const nd_move_state *state, nd_character_contact contact) {
    nd_vec3 other_velocity = nd_predicted_velocity(state, contact.body.index, contact.offset);
    return nd_dot(nd_sub(nd_add(state->character.frame_velocity, state->velocity), other_velocity),
                  contact.normal) < SEPARATING_SPEED;
}

// Returns the probe for a character in the air, which looks `drop` metres below the capsule.
static nd_ground_probe air_probe(const nd_character *character, float drop) {
    float radius = character->settings.metrics.radius;
    return (nd_ground_probe){nd_scale(character->vertical, -radius),
                             character->vertical,
                             radius,
                             drop,
                             .highest_edge = character->ledge_reach + LEDGE_CATCH_FRACTION * radius,
                             .lowest_point = -FLT_MAX};
}

// Looks for ground that a step in the air or the water has run into. A swimmer's legs hang under
// it, so it also steps onto a stair as a walker does.
static bool find_landing(const nd_move_state *state, const move_attempt *attempt,
                         nd_ground_hit *hit) {
    const nd_character *character = &state->character;
    nd_ground_probe probe = air_probe(character, 0);
    if (character->swimming) {
        probe.lift += character->settings.metrics.step_height;
        probe.lowest_point = -character->settings.metrics.radius;
        probe.climb_steps = true;
        probe.travel = attempt->travel;
    }
    return nd_probe_ground(state, &probe, hit) &&
           (character->swimming || may_land(state, hit->contact));
}

// Resolves a step of a character that is in the air. Returns true if it landed on ground that the
// probe found. It may also land in a wedge, and then returns false.
static bool resolve_in_air(nd_move_state *state, move_attempt *attempt, bool may_find_ground,
                           bool was_wedged) {
    nd_character *character = &state->character;
    float press = was_wedged ? WEDGE_PRESS : 0,
          climb = nd_dot(attempt->travel, character->vertical), lift = press + nd_max(-climb, 0),
          reach = character->ledge_reach;
    nd_point start = nd_offset(state->foot, nd_negate(attempt->travel));
    state->foot = nd_offset(state->foot, nd_scale(character->vertical, -press));
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        character->ledge_reach =
            nd_max(reach - nd_dot(nd_displacement(start, state->foot), character->vertical), 0);
        nd_ground_hit hit;
        if (may_find_ground && find_landing(state, attempt, &hit)) {
            land(state, attempt, hit);
            return true;
        }
        if (!depenetrate(state, attempt, &lift)) {
            break;
        }
    }
    nd_character_contact contact;
    if (may_find_ground && nd_find_wedge(state, &attempt->obstacles, &contact) &&
        (was_wedged || may_land(state, contact))) {
        land(state, attempt, (nd_ground_hit){contact, 0});
        character->wedged = true;
    }
    return false;
}

static void record_walls(nd_move_state *state, const nd_obstacles *obstacles) {
    nd_character *character = &state->character;
    character->wall_count = 0;
    for (int i = 0; i < obstacles->count && character->wall_count < ND_MAX_WALLS; i++) {
        nd_character_contact contact = obstacles->items[i].contact;
        if (nd_is_wall(state, contact)) {
            character->walls[character->wall_count++] = contact;
        }
    }
}

static void move_and_resolve(nd_move_state *state, const nd_move_state *before,
                             move_attempt *attempt) {
    nd_character *character = &state->character;
    bool grounded = nd_is_grounded(character), was_wedged = character->wedged;
    nd_point ground_point = nd_offset(state->foot, character->ground.offset);
    state->foot = nd_offset(state->foot, attempt->travel);
    if (grounded && resolve_on_ground(state, attempt, ground_point)) {
        return;
    }
    if (grounded) {
        *state = *before;
        state->foot = nd_offset(state->foot, attempt->travel);
        attempt->pressed.count = 0;
        attempt->pushed = ND_ZERO;
        nd_leave_ground(state, character->settings.metrics.coyote_time);
    }
    float no_lift = 0;
    nd_move_state falling = *state;
    bool may_find_ground =
        !nd_moves_freely(character) && character->jump_cooldown == 0 && !nd_is_out_of_depth(state);
    if (resolve_in_air(state, attempt, may_find_ground, was_wedged) &&
        (depenetrate(state, attempt, &no_lift) || !attempt->clear) &&
        !resolve_on_ground(state, attempt, nd_offset(state->foot, character->ground.offset))) {
        attempt->pushed = ND_ZERO;
        *state = falling; // There is no room to stand where the character would land.
        resolve_in_air(state, attempt, false, false);
    }
    if (grounded && nd_is_grounded(character)) { // Landing within the same step does not count.
        state->landed = before->landed;
        state->landing_speed = before->landing_speed;
        state->impact_speed = before->impact_speed;
    }
}

// Whether the capsule overlaps nothing by more than a few skin widths.
static bool is_clear(const nd_move_state *state) {
    nd_obstacles obstacles, pressed = {0};
    nd_find_obstacles(state, &obstacles);
    return nd_find_depenetration(state, &obstacles, ND_ZERO, 0, &pressed).depth < 4 * ND_SKIN;
}

// Whether a step from a clear place has failed by being pushed too far. That happens in a narrow
// wedge between curved things, where the planes that stand in for them meet far behind the capsule.
// It also happens when the probe sets the capsule on a stair where there is no room for it.
static bool is_thrown(const nd_move_state *state, const nd_move_state *before,
                      const move_attempt *attempt) {
    float rise = nd_dot(nd_displacement(before->foot, state->foot), state->character.vertical),
          distance = nd_length(attempt->travel);
    return distance > 0 && outruns(state, attempt) &&
           (attempt->pressed.count > 1 || fabsf(rise) > 2 * (distance + ND_SKIN)) &&
           is_clear(before);
}

// Tries a step, and clips the velocity against what it ran into. `before` is a copy of the state at
// the start.
static void try_travel(nd_move_state *state, nd_vec3 travel, nd_vec3 start_velocity,
                       const nd_move_state *before, move_attempt *attempt) {
    const nd_character *character = &state->character;
    attempt->travel =
        nd_is_grounded(character)
            ? nd_project_clamped(travel, character->ground.normal, character->vertical)
            : travel;
    attempt->start_velocity = start_velocity;
    attempt->pressed.count = 0;
    attempt->pushed = ND_ZERO;
    attempt->depth = 0;
    move_and_resolve(state, before, attempt);
    if (attempt->pressed.count > 0) {
        nd_clip_velocity(state, &attempt->pressed);
    }
    if (attempt->pressed.count > 0 && is_thrown(state, before, attempt)) {
        attempt->clear = false;
    }
    record_walls(state, &attempt->obstacles);
}

// Undoes a step that has left the capsule inside something. If the capsule is inside even where it
// started, the character is being crushed, and the step stands so that it can walk out.
static void undo_if_stuck(nd_move_state *state, nd_vec3 travel, nd_vec3 start_velocity,
                          const nd_move_state *before, move_attempt *attempt) {
    uint32_t jammed_by = attempt->jammed_by;
    if (attempt->clear) {
        return;
    }
    nd_move_state unmoved = *before;
    if (!nd_is_zero(travel)) {
        try_travel(&unmoved, ND_ZERO, start_velocity, before, attempt);
    }
    if (attempt->clear || is_clear(before)) {
        *state = attempt->clear ? unmoved : *before;
        state->velocity = ND_ZERO;
    } else if (jammed_by != ND_NONE && nd_mass_class_of(state, jammed_by) == ND_MASS_IMMOVABLE) {
        state->crusher = jammed_by;
    }
}

void nd_move_step(nd_move_state *state, nd_vec3 travel, nd_vec3 start_velocity, float duration) {
    nd_ride_ground(state, duration);
    float deep = DEEP_FRACTION * state->character.settings.metrics.radius;
    nd_move_state before = *state;
    move_attempt attempt;
    try_travel(state, travel, start_velocity, &before, &attempt);
    if (nd_length(travel) <= deep || (attempt.depth <= deep && attempt.clear)) {
        undo_if_stuck(state, travel, start_velocity, &before, &attempt);
        return;
    }
    *state = before;
    travel = nd_scale(travel, 1.0f / SUBDIVISIONS);
    for (int part = 0; part < SUBDIVISIONS; part++) {
        before = *state;
        try_travel(state, travel, start_velocity, &before, &attempt);
        undo_if_stuck(state, travel, start_velocity, &before, &attempt);
    }
}

// A character that was given no velocity takes that of the ground just under it.
void nd_find_initial_ground(nd_move_state *state) {
    nd_character *character = &state->character;
    character->just_placed = false;
    character->ledge_reach = character->settings.metrics.radius;
    nd_ground_probe probe = air_probe(character, character->settings.metrics.height / 2);
    nd_ground_hit hit;
    if (nd_moves_freely(character) || !nd_probe_ground(state, &probe, &hit)) {
        return;
    }
    character->frame_velocity = nd_ground_velocity(state, hit.contact);
    state->velocity =
        nd_is_zero(state->velocity) ? ND_ZERO : nd_sub(state->velocity, character->frame_velocity);
    if (hit.rise > -PLACEMENT_GAP &&
        (may_land(state, hit.contact) || nd_dot(state->velocity, character->vertical) <= 0)) {
        rise_to(state, hit);
    }
}
