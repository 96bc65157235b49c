// Each law is integrated exactly, so that a jump has one shape at any tick rate.
#include "velocity_model.h"

// A move that is this near to straight up or down, as a share of its length, fades out.
#define LEAST_LEVEL 0.05f
// Less decay than this in a stride is no drag at all.
#define LEAST_DECAY 1e-7

float nd_rise_gravity(const nd_move_state *m) {
    return m->self.constants.rise_gravity * (nd_length(m->gravity) / ND_REFERENCE_GRAVITY);
}

// From 0 just after a knockback to 1, at the middle of the stride.
static float authority(const nd_character *c, float duration) {
    float left = c->stun_time - duration / 2;
    return left > 0 ? 1 - nd_min(left / c->settings.metrics.knockback_time, 1) : 1;
}

static float top_speed(const nd_character *c) {
    const nd_metrics *m = &c->settings.metrics;
    return c->settings.speed_multiplier * (c->crouching         ? m->crouch_speed
                                           : c->controls.sprint ? m->sprint_speed
                                                                : m->run_speed);
}

// The move, laid on a plane at its full length.
static nd_vec3 wish_on(const nd_character *c, nd_vec3 normal) {
    nd_vec3 move = c->controls.move;
    float level = nd_length(nd_reject(move, c->vertical));
    return nd_project_to_length(move, normal, c->vertical,
                                nd_min(nd_length(move), level / LEAST_LEVEL));
}

// The acceleration with which it goes from one velocity toward another, on the ground.
static float grip(const nd_character *c, nd_vec3 from, nd_vec3 to, float full_speed) {
    const nd_metrics *m = &c->settings.metrics;
    if (c->settings.model == ND_CHARACTER_FORCE) {
        return m->ground_acceleration;
    }
    float time = nd_dot(from, nd_sub(to, from)) < 0 ? m->decel_time : m->accel_time;
    return time > 0 && full_speed > 0 ? full_speed * nd_max(c->settings.speed_multiplier, 1) / time
                                      : ND_MAX_GRAVITY;
}

// Changes a velocity at a steady rate, and returns the distance covered. That is reckoned as the
// solver's substeps would, so the two agree on what it takes to hold the character back.
static nd_vec3 ramp(const nd_move_state *m, nd_vec3 *velocity, nd_vec3 change, float rate,
                    float duration) {
    float size = nd_length(change), time = duration;
    if (size <= rate * duration) {
        time = size > 0 ? size / rate : 0;
    } else {
        change = nd_scale(change, rate * duration / size);
    }
    *velocity = nd_add(*velocity, change);
    return nd_add_scaled(nd_scale(*velocity, duration), change,
                         -nd_max(time - m->scene->substep, 0) / 2);
}

// A quick start must not make it strong, so against a dynamic body its acceleration has a limit.
static float leaning_limit(const nd_move_state *m, nd_vec3 change) {
    const nd_character *c = &m->self;
    for (int i = 0; i < c->wall_count; i++) {
        if (nd_is_dynamic(&m->scene->bodies.items[c->walls[i].body.index]) &&
            nd_dot(change, c->walls[i].normal) < 0) {
            return c->settings.metrics.push_acceleration;
        }
    }
    return FLT_MAX;
}

static nd_vec3 walk(nd_move_state *m, nd_vec3 acceleration, float duration) {
    const nd_character *c = &m->self;
    nd_vec3 target = nd_scale(wish_on(c, c->ground.normal), top_speed(c));
    float rate = nd_min(grip(c, m->velocity, target, c->settings.metrics.run_speed),
                        leaning_limit(m, nd_sub(target, m->velocity)));
    m->velocity = nd_add_scaled(m->velocity, nd_reject(acceleration, c->ground.normal), duration);
    return ramp(m, &m->velocity, nd_sub(target, m->velocity), rate * authority(c, duration),
                duration);
}

static nd_vec3 fly(nd_move_state *m, nd_vec3 acceleration, float duration) {
    const nd_character *c = &m->self;
    const nd_metrics *metrics = &c->settings.metrics;
    nd_vec3 wish = nd_add_scaled(c->controls.move, c->vertical,
                                 (float)c->controls.jump - (float)c->controls.crouch);
    float haste = c->controls.sprint && metrics->run_speed > 0
                      ? metrics->sprint_speed / metrics->run_speed
                      : 1;
    nd_vec3 target = nd_scale(nd_limit_length(wish, 1),
                              metrics->fly_speed * haste * c->settings.speed_multiplier);
    float rate = grip(c, m->velocity, target, metrics->fly_speed);
    m->velocity = nd_add_scaled(m->velocity, acceleration, duration);
    return ramp(m, &m->velocity, nd_sub(target, m->velocity), rate * authority(c, duration),
                duration);
}

// Steering into a steep slope would hold the character on it.
static nd_vec3 spare_slopes(const nd_character *c, nd_vec3 change) {
    for (int i = 0; i < c->wall_count; i++) {
        if (nd_dot(c->walls[i].normal, c->vertical) > LEAST_LEVEL) {
            nd_vec3 out = nd_normalize_or(nd_reject(c->walls[i].normal, c->vertical), ND_ZERO);
            change = nd_add_scaled(change, out, nd_max(-nd_dot(change, out), 0));
        }
    }
    return change;
}

// Lets gravity act until the speed is `limit` or the time is up. Returns the height gained.
static float fall_until(float *speed, float limit, float gravity, float *time) {
    float needed = (*speed - limit) / gravity, spent = nd_clamp(needed, 0, *time), before = *speed;
    *speed = spent > 0 && spent == needed ? limit : before - gravity * spent;
    *time -= spent;
    return (before + *speed) / 2 * spent;
}

static nd_vec3 fall_by_sheet(nd_move_state *m, float duration) {
    nd_character *c = &m->self;
    const nd_metrics *metrics = &c->settings.metrics;
    nd_vec3 level = nd_reject(m->velocity, c->vertical),
            target = nd_scale(wish_on(c, c->vertical), top_speed(c));
    float rate = nd_min(grip(c, level, target, metrics->run_speed) * metrics->air_control,
                        leaning_limit(m, nd_sub(target, level)));
    nd_vec3 travel = ramp(m, &level, spare_slopes(c, nd_sub(target, level)),
                          rate * authority(c, duration), duration);

    float gravity = nd_rise_gravity(m), terminal = -metrics->terminal_fall_speed, time = duration,
          speed = nd_max(nd_dot(m->velocity, c->vertical), terminal),
          cut = c->jumping && !c->controls.jump ? metrics->jump_cut_gravity_multiplier : 1;
    float height = fall_until(&speed, 0, gravity * cut, &time);
    height += fall_until(&speed, terminal, gravity * metrics->fall_gravity_multiplier, &time);
    c->jumping = c->jumping && speed > 0;
    m->velocity = nd_add_scaled(level, c->vertical, speed);
    return nd_add_scaled(travel, c->vertical, height + speed * time);
}

// Under gravity g and drag k, v(t) = v e^-kt + g (1 - e^-kt) / k.
static nd_vec3 fall_with_drag(nd_move_state *m, double drag, float steering, float duration) {
    const nd_character *c = &m->self;
    double decay = drag * duration, keep = nd_exp(-decay);
    double gain = decay > LEAST_DECAY ? (1 - keep) / drag : duration,
           sag = decay > 100 * LEAST_DECAY ? (duration - gain) / drag : duration * duration / 2;
    nd_vec3 gravity = nd_scale(c->vertical, -nd_rise_gravity(m)),
            travel = nd_add_scaled(nd_scale(m->velocity, (float)gain), gravity, (float)sag);
    m->velocity = nd_add_scaled(nd_scale(m->velocity, (float)keep), gravity, (float)gain);

    // Steering adds no speed beyond the top speed, and takes none that is over it.
    float rate = steering * authority(c, duration);
    nd_vec3 level = nd_reject(m->velocity, c->vertical), wish = wish_on(c, c->vertical),
            steered = nd_limit_length(nd_add_scaled(level, wish, rate * duration),
                                      nd_max(top_speed(c) * nd_length(wish), nd_length(level))),
            change = spare_slopes(c, nd_sub(steered, level));
    m->velocity = nd_add(m->velocity, change);
    return nd_add_scaled(travel, change, nd_min((duration + m->scene->substep) / 2, duration));
}

// On a joint or round an empty centre, braking would stop a swing, and a heavier fall would pump
// one.
static nd_vec3 fall(nd_move_state *m, float duration) {
    const nd_character *c = &m->self;
    const nd_metrics *metrics = &c->settings.metrics;
    if (c->settings.model == ND_CHARACTER_FORCE) {
        return fall_with_drag(m, metrics->drag, metrics->air_acceleration, duration);
    }
    if (c->orbiting ||
        (nd_has_dynamic_body(c) && m->scene->bodies.items[c->body].first_joint != ND_NONE)) {
        float steering = grip(c, ND_ZERO, ND_ZERO, metrics->run_speed) * metrics->air_control;
        return fall_with_drag(m, c->constants.rise_gravity / metrics->terminal_fall_speed, steering,
                              duration);
    }
    return fall_by_sheet(m, duration);
}

nd_vec3 nd_advance_velocity(nd_move_state *m, nd_vec3 acceleration, float duration) {
    const nd_character *c = &m->self;
    if (nd_is_grounded(c)) {
        return walk(m, acceleration, duration);
    }
    if (c->controls.fly) {
        return fly(m, acceleration, duration);
    }
    // In space there is no air to steer by, or to be slowed by.
    m->velocity = nd_add_scaled(m->velocity, acceleration, duration / 2);
    nd_vec3 travel = nd_rise_gravity(m) == 0 ? nd_scale(m->velocity, duration) : fall(m, duration);
    m->velocity = nd_add_scaled(m->velocity, acceleration, duration / 2);
    return travel;
}

void nd_start_jump(nd_move_state *m) {
    nd_character *c = &m->self;
    nd_vec3 direction = c->vertical;
    if (c->settings.model == ND_CHARACTER_FORCE) {
        nd_vec3 halfway = nd_add(c->vertical, c->ground.normal);
        direction = nd_scale(halfway, 1 / nd_dot(halfway, c->vertical));
        c->jump_cooldown = c->settings.metrics.jump_cooldown;
    }
    m->velocity =
        nd_add_scaled(nd_reject(m->velocity, c->vertical), direction, c->constants.jump_speed);
    c->jumping = true;
}
