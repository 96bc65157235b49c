// A character's tick: what was done to it since the last, its jump, and then its strides.
#include "move_plan.h"

#include "move_step.h"
#include "posture.h"
#include "velocity_model.h"

// Thrown upward faster than this, in m/s, a character leaves the ground.
#define LIFT_OFF_SPEED 0.25f
// At 10,000 m/s and 30 Hz, a character of the usual size needs this many.
#define MOST_STRIDES 2048
// A step's jolt dies away at this rate, in 1/s.
#define STEP_SMOOTHING 14.0

// Scripts, explosions and knockback change its velocity between ticks.
static void take_in_pushes(nd_move_state *m, const nd_rigid_body *body) {
    nd_character *c = &m->self;
    nd_vec3 change = nd_add(nd_sub(body->velocity.linear, c->last_velocity), c->knockback);
    m->velocity = nd_limit_length(nd_add(m->velocity, c->knockback), ND_MAX_SPEED);
    nd_stun_character(c, nd_length(c->knockback));
    c->knockback = ND_ZERO;
    if (nd_dot(change, c->vertical) > LIFT_OFF_SPEED) {
        c->jumping = false;
        c->coyote_time = 0;
    }
    if (!nd_is_grounded(c)) {
        return;
    }
    nd_vec3 normal = c->ground.normal;
    if (c->controls.fly ||
        nd_min(nd_dot(m->velocity, normal), nd_dot(m->velocity, c->vertical)) > LIFT_OFF_SPEED ||
        nd_dot(body->acceleration.linear, c->vertical) > nd_rise_gravity(m)) {
        nd_leave_ground(m, 0);
    } else if (!nd_is_zero(change)) {
        m->velocity = nd_project_clamped(m->velocity, normal, c->vertical);
    }
}

// A press or a ledge fell somewhere within the last tick, so both are given half a tick's grace.
static void consider_jump(nd_move_state *m) {
    nd_character *c = &m->self;
    bool pressed = c->jump_pressed;
    c->jump_pressed = false;
    if (pressed) {
        c->jump_buffer = c->settings.metrics.jump_buffer_time + m->scene->dt / 2;
    }
    if (c->controls.fly) {
        c->jump_buffer = c->coyote_time = 0;
    } else if (c->jump_buffer > 0 && c->constants.jump_speed > 0 &&
               (nd_is_grounded(c) || c->coyote_time > 0)) {
        nd_start_jump(m);
        nd_leave_ground(m, 0);
        c->jump_buffer = 0;
        nd_update_vertical(m);
        m->jumped = true;
    }
}

static void count_down(nd_character *c, float duration) {
    float *timers[] = {&c->coyote_time, &c->jump_buffer, &c->jump_cooldown, &c->stun_time};
    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++) {
        *timers[i] = nd_max(*timers[i] - duration, 0);
    }
}

static int count_strides(const nd_move_state *m, float distance) {
    float longest = ND_MAX_MOVE_FRACTION * m->self.settings.metrics.radius;
    return 1 + (int)nd_min(distance / longest, MOST_STRIDES - 1);
}

// Wide enough for the searches of a tick in which it keeps its speed.
static void survey(nd_nearby_bodies *vicinity, const nd_scene *scene, const nd_character *c) {
    const nd_rigid_body *body = &scene->bodies.items[c->body];
    const nd_metrics *metrics = &c->settings.metrics;
    nd_vec3 center = nd_round_point(body->pose.position);
    float reach = metrics->height / 2 + metrics->radius + metrics->step_height +
                  4 * nd_largest(nd_abs(body->velocity.linear)) * scene->dt;
    nd_find_nearby_bodies(vicinity, scene, nd_bounds_grow((nd_bounds){center, center}, reach),
                          UINT32_MAX, c->body);
}

static void begin(const nd_scene *scene, const nd_field_store *field_store, const nd_character *c,
                  const nd_nearby_bodies *vicinity, nd_move_plan *plan) {
    const nd_rigid_body *body = &scene->bodies.items[c->body];
    nd_vec3 spine = nd_rotate(body->pose.rotation, (nd_vec3){0, nd_half_segment(c), 0});
    nd_move_state *m = &plan->mover;
    // By field, since a whole new mover would be zeroed, filled and copied.
    m->scene = scene;
    m->field_store = field_store;
    m->self = *c;
    m->foot = nd_offset(body->pose.position, nd_negate(spine));
    m->rotation = body->pose.rotation;
    m->velocity = nd_sub(body->velocity.linear, c->frame_velocity);
    m->pull = nd_current_gravity(field_store, scene, c->body);
    m->time = m->landing_speed = 0;
    m->carried = ND_ZERO;
    m->vicinity = vicinity;
    m->ground_memo = &plan->ground_memo;
    m->jumped = m->landed = false;
    m->landed_on = (nd_body){0};
    m->crusher = ND_NONE;
    m->shove_count = 0;
    nd_update_vertical(m);
    if (c->just_placed) {
        nd_set_upright(m);
        nd_find_initial_ground(m);
    }
    take_in_pushes(m, body);
    nd_match_ground_velocity(m, scene->dt);
    if (c->controls.fly) {
        m->velocity = nd_add(m->velocity, m->self.frame_velocity);
        m->self.frame_velocity = ND_ZERO;
    }
}

// The tick is first tried as one stride, since it can change the velocity a great deal.
static void take_strides(nd_move_plan *plan, nd_vec3 acceleration) {
    nd_move_state *m = &plan->mover;
    float dt = m->scene->dt;
    bool jumping = m->self.jumping;
    nd_vec3 earlier = m->velocity, travel = nd_advance_velocity(m, acceleration, dt);
    int strides = count_strides(m, nd_max_relative_speed(m, nd_scale(travel, 1 / dt), dt) * dt);
    float duration = dt / (float)strides;
    if (strides > 1) {
        m->velocity = earlier;
        m->self.jumping = jumping;
    }
    for (int i = 0; i < strides; i++) {
        if (strides > 1) {
            earlier = m->velocity;
            travel = nd_advance_velocity(m, acceleration, duration);
        }
        plan->intent = nd_add(plan->intent, nd_sub(m->velocity, earlier));
        count_down(&m->self, duration);
        nd_move_step(m, travel, earlier, duration);
        nd_update_vertical(m);
        nd_turn_body(m, duration);
    }
}

float nd_step_offset_decay(float dt) {
    return (float)nd_exp(-STEP_SMOOTHING * dt);
}

static void smooth_steps(nd_character *c, float fade) {
    float most = 2 * c->settings.metrics.step_height;
    c->step_offset =
        fabsf(c->step_offset) < ND_SKIN / 10 ? 0 : nd_clamp(c->step_offset * fade, -most, most);
}

void nd_plan_tick(const nd_scene *scene, const nd_field_store *field_store,
                  const nd_character *character, float step_fade, nd_move_plan *plan) {
    nd_nearby_bodies vicinity;
    survey(&vicinity, scene, character);
    begin(scene, field_store, character, &vicinity, plan);
    plan->intent = ND_ZERO;
    nd_move_state *m = &plan->mover;
    nd_character *c = &m->self;
    c->previous_step_offset = c->step_offset;
    nd_crouch_or_stand(m);
    consider_jump(m);
    plan->first_ground = c->ground.body;

    take_strides(plan, scene->bodies.items[c->body].acceleration.linear);
    smooth_steps(c, step_fade);
    m->vicinity = NULL;
    if (nd_is_grounded(c)) {
        plan->foreseen_ground = nd_predicted_pose(m, c->ground.body.index);
        plan->foreseen_ground_velocity = nd_predicted_velocity(m, c->ground.body.index, ND_ZERO);
    }
}

void nd_correct_plan(nd_move_plan *plan, nd_vec3 travel, nd_vec3 velocity_change, bool lifted) {
    nd_move_state *m = &plan->mover;
    nd_character *c = &m->self;
    m->time = 0;
    m->velocity = nd_add(m->velocity, velocity_change);
    if (lifted) {
        nd_leave_ground(m, 0);
    } else if (nd_is_grounded(c)) {
        m->velocity = nd_reject(m->velocity, c->ground.normal);
    }
    int strides = count_strides(m, nd_length(travel));
    for (int i = 0; i < strides; i++) {
        nd_move_step(m, nd_scale(travel, 1 / (float)strides), m->velocity, 0);
    }
}
