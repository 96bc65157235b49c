// Plans a character's tick: first the pushes since the last tick, then any jump, and then the move
// itself in short steps.
#include "move_plan.h"

#include "crowd.h"
#include "move_step.h"
#include "moving_ground.h"
#include "neighbours.h"
#include "placement.h"
#include "posture.h"
#include "swimming.h"
#include "velocity_model.h"

// Thrown upward faster than this, in m/s, a character leaves the ground.
#define LIFT_OFF_SPEED 0.25f
// The most steps that one tick is cut into. A character of the default size needs this many at
// 10,000 m/s and 30 Hz.
#define MAX_MOVE_STEPS 2048
// A character that walks along the slope limit goes this many metres downhill for each metre,
// because the limit may curve that way.
#define CONTOUR_BIAS 0.05f
// A swimmer that jumps at a bank lifts its feet this fraction of its jump height above the water.
#define BANK_JUMP_FRACTION 0.7f
// `step_offset` decays at this rate, in 1/s.
#define STEP_SMOOTHING 14.0

// Takes in what scripts, explosions and knockback have done to the velocity since the last tick.
static void apply_outside_pushes(nd_move_state *state, const nd_rigid_body *body) {
    nd_character *character = &state->character;
    nd_vec3 change =
        nd_add(nd_sub(body->velocity.linear, character->last_velocity), character->knockback);
    state->velocity = nd_limit_length(nd_add(state->velocity, character->knockback), ND_MAX_SPEED);
    nd_stun_character(character, nd_length(character->knockback));
    character->knockback = ND_ZERO;
    if (nd_dot(change, character->vertical) > LIFT_OFF_SPEED) {
        character->jumping = false;
        character->coyote_time = 0;
    }
    if (!nd_is_grounded(character)) {
        return;
    }
    nd_vec3 normal = character->ground.normal;
    if (nd_moves_freely(character) ||
        nd_min(nd_dot(state->velocity, normal), nd_dot(state->velocity, character->vertical)) >
            LIFT_OFF_SPEED ||
        nd_dot(body->acceleration.linear, character->vertical) > nd_rise_gravity(state)) {
        nd_leave_ground(state, 0);
    } else if (!nd_is_zero(change)) {
        state->velocity = nd_project_clamped(state->velocity, normal, character->vertical);
    }
}

// A character that sticks to a wall or a ceiling jumps away from it. Any other jumps against
// gravity.
static void jump_to_height(nd_move_state *state, float height) {
    nd_character *character = &state->character;
    nd_vec3 surface_up = character->vertical;
    nd_leave_ground(state, 0);
    nd_update_vertical(state);
    nd_vec3 up = nd_is_walkable(character, surface_up) ? character->vertical : surface_up;
    state->velocity =
        nd_add_scaled(nd_project_on_plane(state->velocity, up), up, nd_jump_speed(state, height));
    character->jump_buffer = 0;
    character->swimming = false;
    character->jumping = false; // Releasing the button does not cut this jump short.
    state->jumped = true;
}

// Returns the height of a swimmer's jump from the surface, or 0 if it makes none. An ordinary jump
// hardly clears the water, so one at a bank is higher. Holding jump is enough there, since a
// swimmer that has come up from below has been holding it already.
static float swimmer_jump_height(const nd_move_state *state) {
    const nd_character *character = &state->character;
    float height = character->settings.metrics.jump_height;
    bool pressed = character->jump_buffer > 0;
    if (!nd_is_at_surface(state) || height == 0) {
        return 0;
    }
    for (int i = 0; i < character->wall_count; i++) {
        if (pressed || (character->controls.jump &&
                        nd_dot(character->controls.move, character->walls[i].normal) < 0)) {
            return state->immersion.depth + BANK_JUMP_FRACTION * height;
        }
    }
    return pressed ? height : 0;
}

// The press happened at some unknown time within the last tick, so the jump buffer gets half a tick
// extra.
static void try_jump(nd_move_state *state) {
    nd_character *character = &state->character;
    bool pressed = character->jump_pressed;
    float height = character->requested_jump;
    character->jump_pressed = false;
    character->requested_jump = 0;
    if (pressed) {
        character->jump_buffer =
            character->settings.metrics.jump_buffer_time + state->scene->dt / 2;
    }
    if (character->swimming && height == 0) {
        height = swimmer_jump_height(state);
    }
    if (nd_moves_freely(character)) {
        character->jump_buffer = character->coyote_time = 0;
        character->jumping = character->jumping && !character->settings.scripted;
    } else if (height > 0 && nd_rise_gravity(state) > 0) {
        jump_to_height(state, height);
    } else if (character->jump_buffer > 0 && character->constants.jump_speed > 0 &&
               !character->swimming && (nd_is_grounded(character) || character->coyote_time > 0)) {
        nd_start_jump(state);
        nd_leave_ground(state, 0);
        character->jump_buffer = 0;
        nd_update_vertical(state);
        state->jumped = true;
    }
}

static void count_down(nd_character *character, float duration) {
    float *timers[] = {&character->coyote_time, &character->jump_buffer, &character->jump_cooldown,
                       &character->stun_time};
    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++) {
        *timers[i] = nd_max(*timers[i] - duration, 0);
    }
}

// Returns how many steps it takes to cover `distance` with no risk of tunnelling.
static int count_move_steps(const nd_move_state *state, float distance) {
    float longest = ND_MAX_MOVE_FRACTION * state->character.settings.metrics.radius;
    return 1 + (int)nd_min(distance / longest, MAX_MOVE_STEPS - 1);
}

// Lists the bodies around a character, in a box that is wide enough for a tick in which it keeps
// its speed.
static void find_nearby(nd_nearby_bodies *nearby, const nd_scene *scene,
                        const nd_character *character) {
    const nd_rigid_body *body = &scene->bodies.items[character->body];
    const nd_metrics *metrics = &character->settings.metrics;
    nd_vec3 center = nd_to_vec3(body->pose.position);
    float reach = metrics->height / 2 + metrics->radius + metrics->step_height +
                  4 * nd_max_component(nd_abs(body->velocity.linear)) * scene->dt;
    nd_find_nearby_bodies(nearby, scene, nd_bounds_grow((nd_bounds){center, center}, reach),
                          UINT32_MAX, character->body);
}

static void begin_plan(const nd_scene *scene, const nd_field_store *field_store,
                       const nd_character *character, const nd_nearby_bodies *nearby,
                       nd_move_plan *plan) {
    const nd_rigid_body *body = &scene->bodies.items[character->body];
    nd_vec3 to_center = nd_rotate(body->pose.rotation, (nd_vec3){0, nd_half_segment(character), 0});
    nd_move_state *state = &plan->state;
    // The fields are set one by one, since assigning a whole struct would zero, fill and copy it.
    state->scene = scene;
    state->field_store = field_store;
    state->character = *character;
    state->foot = nd_offset(body->pose.position, nd_negate(to_center));
    state->rotation = body->pose.rotation;
    state->velocity = nd_sub(body->velocity.linear, character->frame_velocity);
    state->gravity_sample = nd_current_gravity(field_store, scene, character->body);
    state->time = state->landing_speed = state->impact_speed = 0;
    state->frame_travel = ND_ZERO;
    state->immersion = (nd_immersion){0};
    state->nearby = nearby;
    state->crowd = NULL;
    state->ground_cache = &plan->ground_cache;
    state->jumped = state->landed = false;
    state->landed_on = (nd_body){0};
    state->crusher = ND_NONE;
    state->impulse_count = state->hit_count = 0;
    nd_update_vertical(state);
    if (character->just_placed) {
        nd_settle_character(state);
        nd_update_support(state);
    }
    apply_outside_pushes(state, body);
    plan->given_velocity = nd_add(state->character.frame_velocity, state->velocity);
    nd_match_ground_velocity(state, scene->dt);
    if (character->controls.fly) {
        state->velocity = nd_add(state->velocity, state->character.frame_velocity);
        state->character.frame_velocity = ND_ZERO;
    }
    if (state->water_store || character->swimming) {
        nd_update_swimming(state, scene->dt);
    }
}

// Takes a step. Returns false if it ends on ground that is too steep for the gravity there,
// although the character is still in the same field.
static bool keeps_footing(nd_move_state *state, nd_vec3 travel, nd_vec3 start_velocity,
                          float duration) {
    uint32_t field = state->gravity_sample.field.generation;
    nd_move_step(state, travel, start_velocity, duration);
    bool grounded = nd_is_grounded(&state->character);
    nd_update_vertical(state);
    return !grounded || nd_is_grounded(&state->character) ||
           state->gravity_sample.field.generation != field;
}

// Where gravity curves, even flat ground gets steeper as the character walks, as toward the corner
// of a cube. The slope limit is then a wall like any other, and the character walks along it.
static void step_within_slope_limit(nd_move_state *state, nd_vec3 travel, nd_vec3 start_velocity,
                                    float duration) {
    nd_move_state along = *state;
    if (keeps_footing(state, travel, start_velocity, duration)) {
        return;
    }
    nd_vec3 uphill = nd_normalize_or(
        nd_project_on_plane(along.character.vertical, along.character.ground.normal), ND_ZERO);
    // A character that is thrown uphill is not stopped.
    if (nd_dot(travel, uphill) <= 0 || along.character.stun_time > 0) {
        return;
    }
    along.velocity = nd_project_on_plane(along.velocity, uphill);
    travel = nd_project_on_plane(travel, uphill);
    travel = nd_add_scaled(travel, uphill, -CONTOUR_BIAS * nd_length(travel));
    if (keeps_footing(&along, travel, start_velocity, duration)) {
        *state = along;
    }
}

// The velocity can change a great deal within a tick, so the whole tick is first integrated as one
// step, to find out how many steps are needed.
static void take_move_steps(nd_move_plan *plan, nd_vec3 acceleration) {
    nd_move_state *state = &plan->state;
    float dt = state->scene->dt;
    bool jumping = state->character.jumping;
    nd_vec3 start_velocity = state->velocity, travel = nd_advance_velocity(state, acceleration, dt);
    float distance = nd_max_relative_speed(state, nd_scale(travel, 1 / dt), dt) * dt;
    if (state->water_store) {
        distance = nd_max(distance, nd_distance_in_water(state, start_velocity, travel));
    }
    int steps = count_move_steps(state, distance);
    float duration = dt / (float)steps;
    nd_crowd crowd;
    nd_find_crowd(state, nd_length(travel), &crowd);
    state->crowd = crowd.count > 0 ? &crowd : NULL;
    if (steps > 1) {
        state->velocity = start_velocity;
        state->character.jumping = jumping;
    }
    for (int i = 0; i < steps; i++) {
        if (i > 0 && state->water_store) {
            nd_update_swimming(state, duration);
        }
        if (steps > 1) {
            start_velocity = state->velocity;
            travel = nd_advance_velocity(state, acceleration, duration);
        }
        travel = state->crowd ? nd_give_way(state, travel, duration) : travel;
        plan->velocity_change =
            nd_add(plan->velocity_change, nd_sub(state->velocity, start_velocity));
        count_down(&state->character, duration);
        if (nd_is_grounded(&state->character) && state->gravity_sample.field.generation != 0) {
            step_within_slope_limit(state, travel, start_velocity, duration);
        } else {
            nd_move_step(state, travel, start_velocity, duration);
            nd_update_vertical(state);
        }
        nd_turn_body(state, duration);
    }
    state->crowd = NULL;
}

float nd_step_offset_decay(float dt) {
    return (float)nd_exp(-STEP_SMOOTHING * dt);
}

static void decay_step_offset(nd_character *character, float decay) {
    float limit = 2 * character->settings.metrics.step_height;
    character->step_offset = fabsf(character->step_offset) < ND_SKIN / 10
                                 ? 0
                                 : nd_clamp(character->step_offset * decay, -limit, limit);
}

void nd_plan_tick(const nd_scene *scene, const nd_field_store *field_store,
                  const nd_character *before, float offset_decay, nd_move_plan *plan) {
    nd_nearby_bodies nearby;
    find_nearby(&nearby, scene, before);
    begin_plan(scene, field_store, before, &nearby, plan);
    plan->velocity_change = plan->solver_change = ND_ZERO;
    plan->vessel.count = 0;
    nd_move_state *state = &plan->state;
    nd_character *character = &state->character;
    character->previous_step_offset = character->step_offset;
    nd_crouch_or_stand(state);
    try_jump(state);
    plan->start_ground = character->ground.body;

    take_move_steps(plan, scene->bodies.items[character->body].acceleration.linear);
    decay_step_offset(character, offset_decay);
    if (state->jumped || character->controls.fly ||
        (before->just_placed && plan->start_ground.generation == 0)) {
        character->flight_time = FLT_MAX;
    } else if (character->swimming || (character->settings.scripted && state->hit_count > 0)) {
        // Neither wading ashore, nor being let go while it slides on a floor, is a landing.
        character->flight_time = 0;
    } else if (!nd_is_grounded(character) && character->wall_count == 0) {
        character->flight_time += scene->dt;
    }
    state->nearby = NULL;
    nd_update_support(state);
    if (nd_is_grounded(character)) {
        plan->predicted_ground = nd_predicted_pose(state, character->ground.body.index);
        plan->predicted_ground_velocity =
            nd_predicted_velocity(state, character->ground.body.index, ND_ZERO);
    }
}

void nd_correct_plan(nd_move_plan *plan, nd_vec3 travel, nd_vec3 velocity_change, bool lifted) {
    nd_move_state *state = &plan->state;
    nd_character *character = &state->character;
    state->time = 0;
    state->velocity = nd_add(state->velocity, velocity_change);
    if (lifted) {
        nd_leave_ground(state, 0);
    } else if (nd_is_grounded(character)) {
        state->velocity = nd_project_on_plane(state->velocity, character->ground.normal);
    }
    int steps = count_move_steps(state, nd_length(travel));
    for (int i = 0; i < steps; i++) {
        nd_move_step(state, nd_scale(travel, 1 / (float)steps), state->velocity, 0);
    }
}
