// Edits a character's contact manifolds so that the solver lets its plan through.
//
// The plan has already dealt with the ground and with every immovable body, including stairs and
// steep slopes. The gaps of those contacts are widened just enough for the planned move, so that
// they resist only other pushes.
#include "solver_coupling.h"

#include "ground_surface.h"
#include "neighbours.h"

// A tiny gap, in metres, that keeps a supporting contact rigid: the solver treats an overlap as a
// spring.
#define SUPPORT_GAP 1e-6f
// A gap, in metres, so large that the contact has no effect.
#define DISABLED_GAP 1e6f
// A character leaves the ground if a joint pulls it up faster than the first speed, in m/s, or a
// contact pushes it up faster than the second.
#define JOINT_LIFT_SPEED 0.03f
#define CONTACT_LIFT_SPEED 0.5f
// A dynamic body with this many times a character's mass crushes a character that cannot give way,
// if it approaches at this many m/s, or presses with this many times the character's weight.
#define CRUSHING_MASSES 10.0f
#define CRUSHING_SPEED 0.25f
#define CRUSHING_WEIGHTS 5.0f
// Two normals that are within about 25 degrees of opposite leave no way out between them.
#define OPPOSED_COSINE 0.9f
// A contact is not turned into a wall if the sine of its tilt from the ground's normal is under
// this.
#define MIN_TILT 0.1f
// On a vessel, the solver leaves alone an overlap of up to this many metres with a kinematic
// character. It could part the two only by moving the vessel, which carries the character along.
#define VESSEL_SLACK 0.02f
// The solver counts as pushing a character if it accelerates it by more than this, in m/s^2.
#define MIN_PUSH_ACCELERATION 5.0f
// A character weighs on its ground as no more than this many times the ground's own mass.
#define MAX_MASS_RATIO 20.0f
// A kinematic character's `weight_fraction` follows the ground's response at this rate, in 1/s.
#define WEIGHT_RATE 10.0f

static bool stays_grounded(const nd_move_plan *plan) {
    const nd_character *character = &plan->state.character;
    return nd_is_grounded(character) &&
           character->ground.body.generation == plan->start_ground.generation;
}

// Whether a body can be pushed: a dynamic body, or another character.
static bool is_loose(const nd_rigid_body *body) {
    return nd_is_dynamic(body) || body->character != ND_NONE;
}

// Returns the part of gravity with which the solver is to press the character into the ground.
static nd_vec3 gravity_into_ground(const nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    nd_vec3 normal = state->character.ground.normal;
    return stays_grounded(plan) ? nd_scale(normal, -nd_length(state->gravity) *
                                                       nd_dot(normal, state->character.vertical))
                                : ND_ZERO;
}

// Returns the pair with the ground if the narrow phase may skip it, or ND_NONE. With only immovable
// bodies nearby, the solver has nothing to add, and the ground contact is set from the plan anyway.
static uint32_t find_reusable_pair(const nd_scene *scene, const nd_move_plan *plan) {
    const nd_character *character = &plan->state.character;
    const nd_rigid_body *body = &scene->bodies.items[character->body];
    uint32_t reusable = ND_NONE;
    if (!nd_has_dynamic_body(character) || !stays_grounded(plan) || body->first_joint != ND_NONE) {
        return ND_NONE;
    }
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        uint32_t other = nd_link_other(scene, link);
        if (is_loose(&scene->bodies.items[other])) {
            return ND_NONE;
        }
        if (other == character->ground.body.index &&
            scene->pairs.items[link / 2].first_manifold != ND_NONE) {
            reusable = link / 2;
        }
    }
    return reusable;
}

// Over a time t in substeps of length h, an acceleration a adds a t (t + h) / 2 to the distance.
// The starting velocity is chosen to allow for that.
void nd_submit_plan(nd_scene *scene, const nd_character *before, nd_move_plan *plan) {
    nd_rigid_body *body = &scene->bodies.items[before->body];
    float dt = scene->dt;
    nd_vec3 travel = nd_displacement(body->pose.position,
                                     nd_capsule_center(&plan->state, nd_half_segment(before)));
    plan->reused_pair = find_reusable_pair(scene, plan);
    if (plan->reused_pair != ND_NONE) {
        scene->pairs.items[plan->reused_pair].motion_budget = FLT_MAX;
    }
    plan->saved_velocity = body->velocity;
    plan->saved_acceleration = body->acceleration;
    plan->velocity_change = nd_has_dynamic_body(before) ? plan->velocity_change : ND_ZERO;
    plan->start_velocity =
        nd_limit_length(nd_add_scaled(nd_scale(travel, 1 / dt), plan->velocity_change,
                                      -(dt + scene->substep) / (2 * dt)),
                        ND_MAX_SPEED);
    body->velocity = (nd_velocity){.linear = plan->start_velocity};
    if (nd_has_dynamic_body(before)) {
        nd_vec3 wanted = nd_add_scaled(gravity_into_ground(plan), plan->velocity_change, 1 / dt);
        body->acceleration.linear =
            nd_add_scaled(wanted, body->gravity, -body->settings.gravity_scale);
    }
}

// One of a character's manifolds.
typedef struct character_manifold {
    nd_manifold *manifold;
    int points;
    uint32_t other; // The other body.
    float sign;     // The manifold's normal times this points at the character.
} character_manifold;

static nd_vec3 normal_of(const character_manifold *contact) {
    return nd_scale(contact->manifold->normal, contact->sign);
}

// Returns the most that the plan closes a point's gap in `time` seconds.
static float planned_approach(const nd_scene *scene, const nd_move_plan *plan,
                              const character_manifold *contact, int point, float time) {
    nd_point at = nd_offset(scene->bodies.items[contact->manifold->b].pose.position,
                            contact->manifold->points[point].position);
    nd_vec3 normal = normal_of(contact),
            other_velocity = nd_point_velocity(&scene->bodies.items[contact->other], at);
    float speed = nd_dot(nd_sub(other_velocity, plan->start_velocity), normal),
          acceleration = -nd_dot(plan->velocity_change, normal) / scene->dt;
    return (nd_max(speed, 0) + nd_max(acceleration, 0) * (time + scene->substep) / 2) * time;
}

static void widen_gaps(const nd_scene *scene, const nd_move_plan *plan,
                       const character_manifold *contact) {
    for (int i = 0; i < contact->points; i++) {
        float *gap = &contact->manifold->points[i].gap;
        *gap = nd_max(*gap, planned_approach(scene, plan, contact, i, scene->dt + scene->substep) +
                                SUPPORT_GAP);
    }
}

// Turns a manifold into the contact that supports the character: it takes the ground's normal, and
// the gap that the plan closes exactly.
static void make_ground_contact(const nd_scene *scene, const nd_move_plan *plan,
                                const character_manifold *contact) {
    contact->manifold->normal = nd_scale(plan->state.character.ground.normal, contact->sign);
    for (int i = 0; i < contact->points; i++) {
        contact->manifold->points[i].gap =
            planned_approach(scene, plan, contact, i, scene->dt) + SUPPORT_GAP;
    }
}

static void disable_contact(const character_manifold *contact) {
    for (int i = 0; i < contact->points; i++) {
        contact->manifold->points[i].gap = DISABLED_GAP;
        contact->manifold->impulses[i] = 0;
    }
}

// The solver treats a kinematic body as infinitely strong, so a kinematic character's own move must
// press on nothing. It pushes bodies through nd_add_impact instead.
static void cancel_own_push(const nd_scene *scene, const nd_move_plan *plan,
                            const character_manifold *contact) {
    float speed = nd_dot(nd_sub(plan->state.character.frame_velocity, plan->start_velocity),
                         normal_of(contact));
    float slack = plan->vessel.count > 0 ? VESSEL_SLACK : ND_SKIN;
    for (int i = 0; i < contact->points; i++) {
        float *gap = &contact->manifold->points[i].gap;
        *gap += nd_max(speed, 0) * (scene->dt + scene->substep) + nd_clamp(-*gap, ND_SKIN, slack);
    }
}

// A character on the ground pushes a surface that is too steep to climb as it would a wall: along
// the ground.
static void make_wall_contact(const nd_character *character, const character_manifold *contact) {
    nd_vec3 normal = normal_of(contact),
            along = nd_project_on_plane(normal, character->ground.normal);
    float tilt = nd_length(along);
    if (nd_is_grounded(character) && nd_dot(normal, character->ground.normal) > 0 &&
        tilt > MIN_TILT) {
        contact->manifold->normal = nd_scale(along, contact->sign / tilt);
        for (int i = 0; i < contact->points; i++) {
            contact->manifold->points[i].gap /= tilt;
        }
    }
}

// Whether the ground or an immovable wall keeps the character from moving in a direction.
static bool is_blocked(const nd_move_state *state, nd_vec3 direction) {
    const nd_character *character = &state->character;
    bool blocked =
        nd_is_grounded(character) && nd_dot(direction, character->ground.normal) < -OPPOSED_COSINE;
    for (int i = 0; i < character->wall_count; i++) {
        blocked = blocked ||
                  (nd_mass_class_of(state, character->walls[i].body.index) == ND_MASS_IMMOVABLE &&
                   nd_dot(direction, character->walls[i].normal) < -OPPOSED_COSINE);
    }
    return blocked;
}

// Whether a heavy body is crushing the character. The solver cannot hold such a mass on so light a
// body, so the heavy body is let through, as a kinematic one would be.
static bool crushes(const nd_move_state *state, const character_manifold *contact) {
    const nd_rigid_body *other = &state->scene->bodies.items[contact->other];
    const nd_character *character = &state->character;
    float gap = FLT_MAX, impulse = 0;
    for (int i = 0; i < contact->points; i++) {
        gap = nd_min(gap, contact->manifold->points[i].gap);
        impulse += contact->manifold->impulses[i];
    }
    if (character->crusher.generation == other->generation && gap < 0) {
        return true;
    }
    float closing = nd_dot(nd_sub(nd_point_velocity(other, state->foot), character->frame_velocity),
                           normal_of(contact));
    return other->mass >= CRUSHING_MASSES * character->settings.mass &&
           is_blocked(state, normal_of(contact)) &&
           ((closing > CRUSHING_SPEED && gap < closing * state->scene->dt) ||
            impulse > CRUSHING_WEIGHTS * character->settings.mass * ND_REFERENCE_GRAVITY *
                          state->scene->substep);
}

static void couple_loose_body(nd_move_plan *plan, const character_manifold *contact) {
    nd_move_state *state = &plan->state;
    if (crushes(state, contact)) {
        state->crusher = contact->other;
        disable_contact(contact);
        return;
    }
    make_wall_contact(&state->character, contact);
    if (!nd_has_dynamic_body(&state->character) && !nd_is_debris(state, contact->other)) {
        cancel_own_push(state->scene, plan, contact);
    }
}

static bool is_underfoot(const nd_move_plan *plan, const nd_rigid_body *body) {
    return body->generation == plan->start_ground.generation ||
           body->generation == plan->state.character.ground.body.generation;
}

void nd_couple_plan(nd_scene *scene, nd_move_plan *plan) {
    const nd_character *character = &plan->state.character;
    const nd_rigid_body *body = &scene->bodies.items[character->body];
    character_manifold ground_contact = {0};
    plan->coupled = nd_has_dynamic_body(character) && body->first_joint != ND_NONE;
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        nd_pair *pair = &scene->pairs.items[link / 2];
        uint32_t other = nd_link_other(scene, link);
        const nd_rigid_body *record = &scene->bodies.items[other];
        bool loose = is_loose(record), underfoot = is_underfoot(plan, record);
        pair->motion_budget = 0; // The edited manifolds must not be reused.
        for (uint32_t i = pair->first_manifold; i != ND_NONE; i = scene->manifolds.items[i].next) {
            character_manifold contact = {&scene->manifolds.items[i],
                                          nd_group_points(scene->groups.items[i]), other,
                                          link % 2 ? 1.0f : -1.0f};
            contact.manifold->friction = 0;
            contact.manifold->on_conveyor = false; // The plan has the conveyor in it already.
            plan->coupled = plan->coupled || (loose && nd_has_dynamic_body(character));
            if (loose && (!underfoot || record->generation == character->crusher.generation)) {
                couple_loose_body(plan, &contact);
                continue;
            }
            contact.manifold->restitution = 0;
            if (!nd_has_dynamic_body(character) || link / 2 == plan->reused_pair) {
                disable_contact(&contact);
                ground_contact = nd_has_dynamic_body(character) && !ground_contact.manifold
                                     ? contact
                                     : ground_contact;
                continue;
            }
            widen_gaps(scene, plan, &contact);
            float cosine = nd_dot(normal_of(&contact), character->vertical);
            if (underfoot && cosine > (ground_contact.manifold
                                           ? nd_dot(normal_of(&ground_contact), character->vertical)
                                           : 0)) {
                ground_contact = contact;
            }
        }
    }
    if (ground_contact.manifold && stays_grounded(plan)) {
        make_ground_contact(scene, plan, &ground_contact);
    }
}

// Returns how far dynamic ground has ended up from where the plan predicted, at the character's
// foot.
static nd_vec3 ground_error(const nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    const nd_rigid_body *ground = &state->scene->bodies.items[state->character.ground.body.index];
    nd_vec3 arm = nd_displacement(plan->predicted_ground.position, state->foot),
            turn = nd_quat_difference(plan->predicted_ground.rotation, ground->pose.rotation);
    return nd_add(nd_displacement(plan->predicted_ground.position, ground->pose.position),
                  nd_cross(turn, arm));
}

// Carries the character along with whatever its ground did that the plan did not predict. In the
// direction of a push, the solver has already placed the character against the thing that pushed,
// so carrying it that way as well would count the ground's motion twice. `change` is the velocity
// that the solver added in the ground's plane.
static void follow_dynamic_ground(nd_move_plan *plan, nd_vec3 *change) {
    nd_move_state *state = &plan->state;
    nd_character *character = &state->character;
    float dt = state->scene->dt;
    nd_vec3 error = ground_error(plan);
    if (nd_length(*change) > MIN_PUSH_ACCELERATION * dt) {
        nd_vec3 direction = nd_normalize_or(*change, ND_ZERO),
                ground_velocity = nd_point_velocity(
                    &state->scene->bodies.items[character->ground.body.index], state->foot);
        if (nd_may_have_surface(state->scene, &character->ground)) {
            ground_velocity =
                nd_add(ground_velocity, nd_conveyor_velocity(state->scene, &character->ground));
        }
        float lag = nd_dot(nd_sub(ground_velocity, character->frame_velocity), direction);
        error = nd_project_on_plane(error, direction);
        if (!nd_is_light_ground(state, character->ground.body.index) ||
            (plan->vessel.count > 0 && !plan->vessel.anchored)) {
            character->frame_velocity = nd_add_scaled(character->frame_velocity, direction, lag);
            *change = nd_add_scaled(*change, direction, -lag);
        }
    }
    float max_correction = nd_is_light_ground(state, character->ground.body.index)
                               ? ND_LIGHT_GROUND_ACCELERATION * dt * dt
                               : ND_MAX_SIZE;
    state->foot = nd_offset(state->foot, nd_limit_length(error, max_correction));
}

// Returns the highest speed, in the character's moving frame, to which the solver may bring it.
// Characters that close in from both sides would squeeze it out faster than any of them moves, so
// characters alone can give it no more than their own speed.
static float max_pushed_speed(const nd_move_plan *plan, const nd_move_plan *plans) {
    const nd_move_state *state = &plan->state;
    const nd_scene *scene = state->scene;
    const nd_rigid_body *body = &scene->bodies.items[state->character.body];
    nd_vec3 frame = state->character.frame_velocity;
    float highest = nd_max(nd_max(nd_length(state->velocity), nd_top_speed(&state->character)),
                           nd_length(nd_sub(plan->saved_velocity.linear, frame)));
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        uint32_t other = nd_link_other(scene, link);
        const nd_rigid_body *record = &scene->bodies.items[other];
        if (record->character != ND_NONE && !nd_is_seated(record)) {
            nd_vec3 velocity = plans[record->character].start_velocity;
            highest = nd_max(highest, nd_length(nd_sub(velocity, frame)));
        } else if (nd_is_dynamic(record) && !is_underfoot(plan, record)) {
            return FLT_MAX;
        }
    }
    return body->first_joint == ND_NONE ? highest : FLT_MAX;
}

// Trims what the solver added to the plan's travel and velocity, so that the whole of each is no
// faster than `speed` in the character's moving frame.
static void limit_push(const nd_character *before, const nd_move_plan *plan, float speed,
                       nd_vec3 *travel, nd_vec3 *change) {
    const nd_move_state *state = &plan->state;
    if (speed == FLT_MAX) {
        return;
    }
    nd_point start = state->scene->bodies.items[before->body].previous_pose.position;
    nd_vec3 planned =
        nd_sub(nd_displacement(start, nd_capsule_center(state, nd_half_segment(before))),
               state->frame_travel);
    float distance = nd_max(speed * state->scene->dt, nd_length(planned));
    *travel = nd_sub(nd_limit_length(nd_add(planned, *travel), distance), planned);
    *change = nd_sub(nd_limit_length(nd_add(state->velocity, *change), speed), state->velocity);
}

void nd_reconcile_plan(const nd_character *before, nd_move_plan *plan, const nd_move_plan *plans) {
    nd_move_state *state = &plan->state;
    const nd_character *character = &state->character;
    const nd_rigid_body *body = &state->scene->bodies.items[character->body],
                        *ground = &state->scene->bodies.items[character->ground.body.index];
    bool grounded = nd_is_grounded(character),
         on_dynamic_ground = grounded && nd_is_dynamic(ground), lifted = false;
    if (!plan->coupled && !on_dynamic_ground) {
        return;
    }
    nd_vec3 travel = ND_ZERO, change = ND_ZERO, normal = character->ground.normal;
    if (plan->coupled) {
        travel =
            nd_displacement(nd_capsule_center(state, nd_half_segment(before)), body->pose.position);
        change = nd_sub(body->velocity.linear, nd_add(plan->start_velocity, plan->velocity_change));
        plan->solver_change = change;
    }
    if (grounded && plan->coupled && (!on_dynamic_ground || body->first_joint != ND_NONE)) {
        float other_velocity =
            on_dynamic_ground
                ? nd_dot(nd_sub(nd_point_velocity(ground, state->foot), character->frame_velocity),
                         normal)
                : 0;
        float rise =
            nd_min(nd_dot(change, normal),
                   nd_dot(nd_sub(body->velocity.linear, character->frame_velocity), normal));
        lifted = rise - other_velocity >
                 (body->first_joint != ND_NONE ? JOINT_LIFT_SPEED : CONTACT_LIFT_SPEED);
    }
    if (grounded && !lifted) {
        travel = nd_project_on_plane(travel, normal);
        change = nd_project_on_plane(change, normal);
    }
    if (plan->coupled) {
        limit_push(before, plan, max_pushed_speed(plan, plans), &travel, &change);
    }
    if (on_dynamic_ground && !lifted) {
        follow_dynamic_ground(plan, &change);
    }
    nd_correct_plan(plan, travel, change, lifted);
}

// A dynamic character's contact already carries the part of its weight along the normal. A
// kinematic character has no such contact, so all of its weight is applied here. That weight eases
// off while the ground gives way, or the two would drive each other down ever faster.
nd_vec3 nd_weight_on_ground(nd_move_plan *plan) {
    nd_move_state *state = &plan->state;
    nd_character *character = &state->character;
    const nd_rigid_body *ground = &state->scene->bodies.items[character->ground.body.index];
    float gravity = nd_length(state->gravity), dt = state->scene->dt;
    if (!stays_grounded(plan) || !nd_is_dynamic(ground) || gravity == 0) {
        character->weight_fraction = 0;
        return ND_ZERO;
    }
    nd_vec3 weight =
        nd_scale(character->vertical,
                 -gravity * nd_min(character->settings.mass, MAX_MASS_RATIO * ground->mass));
    if (nd_has_dynamic_body(character)) {
        return nd_project_on_plane(weight, character->ground.normal);
    }
    float sinking =
        nd_dot(nd_sub(plan->predicted_ground_velocity, nd_point_velocity(ground, state->foot)),
               character->vertical) /
        dt;
    character->weight_fraction +=
        (nd_clamp(1 - sinking / gravity, 0, 1) - character->weight_fraction) *
        nd_min(WEIGHT_RATE * dt, 1);
    return nd_scale(weight, character->weight_fraction);
}
