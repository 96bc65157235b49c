// Integrates walking, flying, swimming and falling in closed form, so that a jump has the same arc
// at any tick rate.
#include "velocity_model.h"

#include "ground_surface.h"

// A move input fades out when its horizontal part is less than this, so that one which is almost
// straight up or down gives no direction. A wall counts as a slope once its normal rises by this
// much.
#define MIN_HORIZONTAL 0.05f
// Below this product of drag and time, the formulas without drag are used, to avoid dividing by
// almost zero.
#define MIN_DECAY 1e-7
// A character brakes only if it moves against the change that it wants at more than this many m/s.
// At rest, or sliding along a wall, rounding would otherwise decide.
#define MIN_BRAKING_SPEED 1e-3f
// A swimmer's velocity closes on the one that it wants with these time constants, in seconds.
#define LEVEL_SWIM_TIME 0.3
#define VERTICAL_SWIM_TIME 0.1
// A swimmer wants to return to its draft at this rate, in 1/s. A quarter of the inverse of
// VERTICAL_SWIM_TIME is the quickest that does not overshoot.
#define FLOATING_RATE 2.5f
// An idle swimmer rises at this Froude number: a speed over the root of gravity times its height.
#define RISING_FROUDE_NUMBER 0.4f
// Quadratic drag in water divides a character's speed by e in this fraction of its draft.
#define DRAG_LENGTH_FRACTION 0.7f
// A swimmer's move input dives or rises only if its vertical part is more than this. A direction to
// some far place on a small planet points a little downward, and must not sink it.
#define LEVEL_SWIM_INPUT 0.5f

float nd_rise_gravity(const nd_move_state *state) {
    return state->character.constants.rise_gravity *
           (nd_length(state->gravity) / ND_REFERENCE_GRAVITY);
}

// Returns how much effect the controls have at the middle of a step: from 0 just after a knockback,
// to 1.
static float control_fraction(const nd_character *character, float duration) {
    float remaining = character->stun_time - duration / 2;
    return remaining > 0 ? 1 - nd_min(remaining / character->settings.metrics.knockback_time, 1)
                         : 1;
}

// Returns the move input projected onto a plane, at its full length.
static nd_vec3 input_on_plane(const nd_character *character, nd_vec3 normal) {
    nd_vec3 move = character->controls.move;
    float horizontal = nd_length(nd_project_on_plane(move, character->vertical));
    return nd_project_to_length(move, normal, character->vertical,
                                nd_min(nd_length(move), horizontal / MIN_HORIZONTAL));
}

// Returns the acceleration, in m/s^2, with which the character goes from one velocity toward
// another on the ground.
static float control_acceleration(const nd_character *character, nd_vec3 from, nd_vec3 to,
                                  float full_speed) {
    const nd_metrics *metrics = &character->settings.metrics;
    if (character->settings.model == ND_CHARACTER_FORCE) {
        return metrics->ground_acceleration;
    }
    nd_vec3 change = nd_sub(to, from);
    bool brakes = nd_dot(from, change) < -MIN_BRAKING_SPEED * nd_length(change);
    float time = brakes ? metrics->decel_time : metrics->accel_time;
    return time > 0 && full_speed > 0
               ? full_speed * nd_max(character->settings.speed_multiplier, 1) / time
               : ND_MAX_GRAVITY;
}

// Changes a velocity by up to `change`, at `rate` m/s^2, and returns the distance covered. The
// distance is summed as the solver's substeps would sum it, so that the plan and the solver agree
// on what force holds the character back.
static nd_vec3 move_toward(const nd_move_state *state, nd_vec3 *velocity, nd_vec3 change,
                           float rate, float duration) {
    float size = nd_length(change), time = duration;
    if (size <= rate * duration) {
        time = size > 0 ? size / rate : 0;
    } else {
        change = nd_scale(change, rate * duration / size);
    }
    *velocity = nd_add(*velocity, change);
    return nd_add_scaled(nd_scale(*velocity, duration), change,
                         -nd_max(time - state->scene->substep, 0) / 2);
}

// Returns the limit on acceleration while the character pushes against a dynamic body. Without one,
// a short `accel_time` would make a character very strong.
static float push_limit(const nd_move_state *state, nd_vec3 change) {
    const nd_character *character = &state->character;
    for (int i = 0; i < character->wall_count; i++) {
        if (nd_is_dynamic(&state->scene->bodies.items[character->walls[i].body.index]) &&
            nd_dot(change, character->walls[i].normal) < 0) {
            return character->settings.metrics.push_acceleration;
        }
    }
    return FLT_MAX;
}

static float sprint_factor(const nd_character *character) {
    const nd_metrics *metrics = &character->settings.metrics;
    return character->controls.sprint && metrics->run_speed > 0
               ? metrics->sprint_speed / metrics->run_speed
               : 1;
}

static float swim_speed(const nd_character *character) {
    return character->settings.metrics.swim_speed * sprint_factor(character) *
           character->settings.speed_multiplier;
}

// Returns how much of the water that would float the character is around it, from 0 to 1. The
// character must not be dry.
static float wet_fraction(const nd_move_state *state) {
    return nd_min(nd_min(state->immersion.depth, state->character.settings.metrics.height) /
                      state->immersion.draft,
                  1);
}

// Returns the speed of a full move input on foot. Wading slows it toward the speed of swimming.
static float walking_speed(const nd_move_state *state) {
    float speed = nd_top_speed(&state->character);
    return state->immersion.depth > 0
               ? speed - nd_max(speed - swim_speed(&state->character), 0) * wet_fraction(state)
               : speed;
}

// The feet must both make a `change` of velocity and hold the character on the slope. If that takes
// more than `traction` m/s^2, they slip, and this sets `change` to what happens instead.
static bool slips(const nd_move_state *state, float traction, float duration, nd_vec3 *change) {
    const nd_character *character = &state->character;
    nd_vec3 downhill = nd_scale(nd_project_on_plane(character->vertical, character->ground.normal),
                                -nd_length(state->gravity) * duration),
            push = nd_sub(*change, downhill);
    *change = nd_add(nd_limit_length(push, traction * duration), downhill);
    return nd_length(push) > traction * duration;
}

static nd_vec3 walk(nd_move_state *state, nd_vec3 acceleration, float duration) {
    const nd_character *character = &state->character;
    nd_vec3 target =
        nd_scale(input_on_plane(character, character->ground.normal), walking_speed(state));
    float rate = nd_min(control_acceleration(character, state->velocity, target,
                                             character->settings.metrics.run_speed),
                        push_limit(state, nd_sub(target, state->velocity)));
    state->velocity = nd_add_scaled(
        state->velocity, nd_project_on_plane(acceleration, character->ground.normal), duration);
    rate *= control_fraction(character, duration);
    nd_vec3 change = nd_sub(target, state->velocity);
    float traction = nd_traction(state);
    if (traction < FLT_MAX) {
        nd_vec3 slip = nd_limit_length(change, rate * duration);
        if (slips(state, traction, duration, &slip)) {
            change = slip;
            rate = nd_length(slip) / duration;
        }
    }
    return move_toward(state, &state->velocity, change, rate, duration);
}

static nd_vec3 fly(nd_move_state *state, nd_vec3 acceleration, float duration) {
    const nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    nd_vec3 input =
        nd_add_scaled(character->controls.move, character->vertical,
                      (float)character->controls.jump - (float)character->controls.crouch);
    nd_vec3 target =
        nd_scale(nd_limit_length(input, 1), metrics->fly_speed * sprint_factor(character) *
                                                character->settings.speed_multiplier);
    float rate = control_acceleration(character, state->velocity, target, metrics->fly_speed);
    state->velocity = nd_add_scaled(state->velocity, acceleration, duration);
    return move_toward(state, &state->velocity, nd_sub(target, state->velocity),
                       rate * control_fraction(character, duration), duration);
}

// Returns the fraction of a speed through water that quadratic drag leaves after `duration`. If
// v' = -v^2 / L, then v(t) = v / (1 + v t / L).
static float drag_scale(const nd_move_state *state, float speed, float duration) {
    float length = DRAG_LENGTH_FRACTION *
                   nd_min(state->immersion.draft, state->character.settings.metrics.height);
    return 1 / (1 + wet_fraction(state) * speed * duration / length);
}

// Returns the velocity through the water that a swimmer's controls and buoyancy ask for.
static nd_vec3 swimming_target(const nd_move_state *state, float duration) {
    const nd_character *character = &state->character;
    nd_vec3 up = character->vertical;
    float slant = nd_dot(character->controls.move, up),
          steep = (slant - nd_clamp(slant, -LEVEL_SWIM_INPUT, LEVEL_SWIM_INPUT)) /
                  (1 - LEVEL_SWIM_INPUT),
          climb = nd_clamp(
              steep + (float)character->controls.jump - (float)character->controls.crouch, -1, 1),
          speed = swim_speed(character) * control_fraction(character, duration),
          buoyant_speed = RISING_FROUDE_NUMBER *
                          sqrtf(nd_length(state->gravity) * character->settings.metrics.height),
          rise = buoyant_speed +
                 climb * (climb > 0 ? nd_max(speed - buoyant_speed, 0) : speed + buoyant_speed);
    rise = nd_min(rise, FLOATING_RATE * (state->immersion.depth - state->immersion.draft));
    return nd_add_scaled(nd_scale(input_on_plane(character, up), speed), up, rise);
}

// Lets the part of the velocity that is `*excess` decay with a time constant, and returns the
// distance that it covers meanwhile.
static nd_vec3 decay_excess(nd_vec3 *excess, double time_constant, float duration) {
    double left = nd_exp(-duration / time_constant);
    nd_vec3 travel = nd_scale(*excess, (float)(time_constant * (1 - left)));
    *excess = nd_scale(*excess, (float)left);
    return travel;
}

static nd_vec3 swim(nd_move_state *state, nd_vec3 acceleration, float duration) {
    nd_vec3 target = swimming_target(state, duration),
            excess = nd_sub(nd_add_scaled(state->velocity, acceleration, duration), target);
    excess = nd_scale(excess, drag_scale(state, nd_length(excess), duration));
    nd_vec3 level = nd_project_on_plane(excess, state->character.vertical),
            vertical = nd_sub(excess, level),
            travel = decay_excess(&level, LEVEL_SWIM_TIME, duration);
    travel = nd_add(travel, decay_excess(&vertical, VERTICAL_SWIM_TIME, duration));
    state->velocity = nd_add(target, nd_add(level, vertical));
    return nd_add_scaled(travel, target, duration);
}

// Slows a fall through water that is not yet deep enough to swim in.
static void break_fall(nd_move_state *state, float duration) {
    nd_vec3 up = state->character.vertical;
    float speed = nd_max(-nd_dot(state->velocity, up), 0);
    state->velocity =
        nd_add_scaled(state->velocity, up, speed * (1 - drag_scale(state, speed, duration)));
}

// Steering into a steep slope would hold the character on it, so that part of `change` is removed.
static nd_vec3 remove_steering_into_slopes(const nd_character *character, nd_vec3 change) {
    for (int i = 0; i < character->wall_count; i++) {
        if (nd_dot(character->walls[i].normal, character->vertical) > MIN_HORIZONTAL) {
            nd_vec3 out = nd_normalize_or(
                nd_project_on_plane(character->walls[i].normal, character->vertical), ND_ZERO);
            change = nd_add_scaled(change, out, nd_max(-nd_dot(change, out), 0));
        }
    }
    return change;
}

// Applies gravity until the upward speed falls to `limit` or `*time` runs out, and takes the time
// spent from `*time`. Returns the height gained.
static float fall_until(float *speed, float limit, float gravity, float *time) {
    float needed = (*speed - limit) / gravity, spent = nd_clamp(needed, 0, *time), before = *speed;
    *speed = spent > 0 && spent == needed ? limit : before - gravity * spent;
    *time -= spent;
    return (before + *speed) / 2 * spent;
}

// A platformer's fall: one gravity on the way up, another on the way down, and a terminal speed.
static nd_vec3 fall_by_metrics(nd_move_state *state, float duration) {
    nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    nd_vec3 horizontal = nd_project_on_plane(state->velocity, character->vertical),
            target =
                nd_scale(input_on_plane(character, character->vertical), nd_top_speed(character));
    float rate = nd_min(control_acceleration(character, horizontal, target, metrics->run_speed) *
                            metrics->air_control,
                        push_limit(state, nd_sub(target, horizontal)));
    nd_vec3 travel = move_toward(state, &horizontal,
                                 remove_steering_into_slopes(character, nd_sub(target, horizontal)),
                                 rate * control_fraction(character, duration), duration);

    float gravity = nd_rise_gravity(state), terminal = -metrics->terminal_fall_speed,
          time = duration, speed = nd_max(nd_dot(state->velocity, character->vertical), terminal),
          cut = character->jumping && !character->controls.jump
                    ? metrics->jump_cut_gravity_multiplier
                    : 1;
    float height = fall_until(&speed, 0, gravity * cut, &time);
    height += fall_until(&speed, terminal, gravity * metrics->fall_gravity_multiplier, &time);
    character->jumping = character->jumping && speed > 0;
    state->velocity = nd_add_scaled(horizontal, character->vertical, speed);
    return nd_add_scaled(travel, character->vertical, height + speed * time);
}

// A physical fall with linear drag. Under gravity g and drag k, v(t) = v e^-kt + g (1 - e^-kt) / k.
static nd_vec3 fall_with_drag(nd_move_state *state, double drag, float steering, float duration) {
    const nd_character *character = &state->character;
    double decay = drag * duration, velocity_scale = nd_exp(-decay);
    double first_integral = decay > MIN_DECAY ? (1 - velocity_scale) / drag : duration,
           second_integral = decay > 100 * MIN_DECAY ? (duration - first_integral) / drag
                                                     : duration * duration / 2;
    nd_vec3 gravity = nd_scale(character->vertical, -nd_rise_gravity(state)),
            travel = nd_add_scaled(nd_scale(state->velocity, (float)first_integral), gravity,
                                   (float)second_integral);
    state->velocity = nd_add_scaled(nd_scale(state->velocity, (float)velocity_scale), gravity,
                                    (float)first_integral);

    // Steering adds no speed beyond the top speed, and removes none from a character that is
    // already faster.
    float rate = steering * control_fraction(character, duration);
    nd_vec3 horizontal = nd_project_on_plane(state->velocity, character->vertical),
            input = input_on_plane(character, character->vertical),
            steered = nd_limit_length(
                nd_add_scaled(horizontal, input, rate * duration),
                nd_max(nd_top_speed(character) * nd_length(input), nd_length(horizontal))),
            change = remove_steering_into_slopes(character, nd_sub(steered, horizontal));
    state->velocity = nd_add(state->velocity, change);
    return nd_add_scaled(travel, change, nd_min((duration + state->scene->substep) / 2, duration));
}

// A character that hangs from a joint, or orbits an empty centre, falls physically. Air braking
// would stop its swing, and a heavier gravity on the way down would pump energy into it.
static bool swings(const nd_move_state *state) {
    const nd_character *character = &state->character;
    return character->orbiting ||
           (nd_has_dynamic_body(character) &&
            state->scene->bodies.items[character->body].first_joint != ND_NONE);
}

// Returns the linear drag on the character in the air, in 1/s.
static float air_drag(const nd_move_state *state) {
    const nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    if (character->settings.model == ND_CHARACTER_FORCE) {
        return metrics->drag;
    }
    return swings(state) ? character->constants.rise_gravity / metrics->terminal_fall_speed : 0;
}

static nd_vec3 fall(nd_move_state *state, float duration) {
    const nd_character *character = &state->character;
    const nd_metrics *metrics = &character->settings.metrics;
    if (character->settings.model == ND_CHARACTER_FORCE) {
        return fall_with_drag(state, air_drag(state), metrics->air_acceleration, duration);
    }
    if (swings(state)) {
        float steering = control_acceleration(character, ND_ZERO, ND_ZERO, metrics->run_speed) *
                         metrics->air_control;
        return fall_with_drag(state, air_drag(state), steering, duration);
    }
    return fall_by_metrics(state, duration);
}

nd_vec3 nd_advance_velocity(nd_move_state *state, nd_vec3 acceleration, float duration) {
    const nd_character *character = &state->character;
    if (nd_is_grounded(character)) {
        return walk(state, acceleration, duration);
    }
    if (character->controls.fly && !character->settings.scripted) {
        return fly(state, acceleration, duration);
    }
    if (character->swimming) {
        return swim(state, acceleration, duration);
    }
    if (state->immersion.depth > 0 && !character->settings.scripted) {
        break_fall(state, duration);
    }
    // Outside forces act half before the fall and half after. A character that is scripted or has
    // no gravity coasts, with no steering and no drag.
    state->velocity = nd_add_scaled(state->velocity, acceleration, duration / 2);
    bool coasts = character->settings.scripted || nd_rise_gravity(state) == 0;
    nd_vec3 travel = coasts ? nd_scale(state->velocity, duration) : fall(state, duration);
    state->velocity = nd_add_scaled(state->velocity, acceleration, duration / 2);
    return travel;
}

float nd_jump_speed(const nd_move_state *state, float height) {
    return (float)nd_speed_to_reach(height, nd_rise_gravity(state), air_drag(state));
}

void nd_start_jump(nd_move_state *state) {
    nd_character *character = &state->character;
    nd_vec3 direction = character->vertical;
    if (character->settings.model == ND_CHARACTER_FORCE) {
        nd_vec3 halfway = nd_add(character->vertical, character->ground.normal);
        direction = nd_scale(halfway, 1 / nd_dot(halfway, character->vertical));
        character->jump_cooldown = character->settings.metrics.jump_cooldown;
    }
    state->velocity = nd_add_scaled(nd_project_on_plane(state->velocity, character->vertical),
                                    direction, character->constants.jump_speed);
    character->jumping = true;
}
