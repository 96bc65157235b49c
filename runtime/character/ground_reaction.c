// Adds up the level impulses that a character gives and takes, and applies their opposite to its
// vessel. Every wrench here is about the character's foot.
#include "ground_reaction.h"

#include "ground_surface.h"
#include "moving_ground.h"
#include "neighbours.h"

// A light body is too small to be a deck if its bounding radius is no more than this many of the
// character's radii. It spins too freely to carry a character along.
#define RUBBLE_RADII 2.5f

static nd_vec3 level_part(const nd_move_plan *plan, nd_vec3 v) {
    return nd_project_on_plane(v, plan->state.character.vertical);
}

static void add_impulse(const nd_move_plan *plan, nd_wrench *sum, nd_vec3 impulse, nd_vec3 arm) {
    impulse = level_part(plan, impulse);
    sum->linear = nd_add(sum->linear, impulse);
    sum->angular = nd_add(sum->angular, nd_cross(arm, impulse));
}

// Whether the vessel takes the reaction to all that the character does.
static bool takes_all(const nd_move_plan *plan) {
    return !plan->vessel.anchored && nd_has_dynamic_body(&plan->state.character);
}

// Whether the vessel takes the reaction to a push on `body`. A loose body is then added to
// `sharers`: if it is heavy, the vessel alone would be flung by the reaction to stopping it.
static bool reacts_to(const nd_move_plan *plan, uint32_t body, nd_vessel *sharers) {
    const nd_move_state *state = &plan->state;
    const nd_scene *scene = state->scene;
    const nd_rigid_body *record = &scene->bodies.items[body];
    if (takes_all(plan)) {
        return true;
    }
    if (record->character != ND_NONE) {
        nd_body support = nd_stored_character(state, body)->support;
        return support.generation != 0 &&
               support.generation == scene->bodies.items[support.index].generation &&
               nd_is_aboard(scene, &plan->vessel, support.index);
    }
    if (!nd_is_dynamic(record) || !nd_bitset_has(&scene->awake, body) ||
        (plan->vessel.anchored && !nd_is_aboard(scene, &plan->vessel, body))) {
        return false;
    }
    nd_add_to_vessel(sharers, body);
    return true;
}

// Whether the vessel is only a few small light things that the character is treading on.
static bool is_rubble(const nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    for (int i = 0; i < plan->vessel.count; i++) {
        uint32_t body = plan->vessel.bodies[i];
        if (!nd_is_light_ground(state, body) ||
            state->scene->bodies.items[body].settings.shape->outer_radius >
                RUBBLE_RADII * state->character.settings.metrics.radius) {
            return false;
        }
    }
    return true;
}

void nd_brace_vessel(nd_scene *scene, nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    const nd_character *character = &state->character;
    if (!nd_bitset_has(&scene->awake, character->support.index)) {
        return;
    }
    nd_find_vessel(scene, character->support.index, character->vertical, &plan->vessel);
    if (is_rubble(plan)) {
        plan->vessel.count = 0;
        return;
    }
    // The vessel has yet to move, so the origin is where the foot was too.
    nd_point foot = nd_offset(state->foot, nd_negate(state->frame_travel));
    if (!nd_is_zero(character->steady_push.linear)) {
        nd_vessel_mass mass = nd_weigh_vessel(scene, &plan->vessel, foot, 0);
        nd_push_vessel(scene, &plan->vessel, &mass, character->steady_push, false);
    }
    nd_vessel sharers = plan->vessel;
    nd_wrench reaction = {0};
    for (int i = 0; i < state->impulse_count; i++) {
        const nd_pending_impulse *pending = &state->impulses[i];
        if (reacts_to(plan, pending->body, &sharers)) {
            nd_vec3 to_body =
                nd_displacement(foot, scene->bodies.items[pending->body].pose.position);
            add_impulse(plan, &reaction, nd_negate(pending->impulse),
                        nd_add(to_body, pending->arm));
        }
    }
    if (!nd_is_zero(reaction.linear)) {
        nd_vessel_mass mass = nd_weigh_vessel(scene, &sharers, foot, 0);
        nd_push_vessel(scene, &sharers, &mass, reaction, true);
    }
}

// Returns the level impulses that the solver gave the character, of those that the vessel reacts
// to.
static nd_wrench sum_contacts(const nd_move_plan *plan, const float *total_impulses,
                              nd_vessel *sharers) {
    const nd_move_state *state = &plan->state;
    const nd_scene *scene = state->scene;
    const nd_character *character = &state->character;
    nd_wrench sum = {0};
    bool touches = false;
    for (uint32_t link = scene->bodies.items[character->body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        uint32_t other = nd_link_other(scene, link);
        for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
             i = scene->manifolds.items[i].next) {
            const nd_manifold *manifold = &scene->manifolds.items[i];
            nd_vec3 normal = link % 2 ? manifold->normal : nd_negate(manifold->normal);
            float impulse = nd_bitset_has(&scene->awake_manifolds, i) ? total_impulses[i] : 0;
            bool shoves = impulse > 0 || scene->bodies.items[other].character != ND_NONE;
            if (shoves && !nd_is_walkable(character, normal) && reacts_to(plan, other, sharers)) {
                nd_point at = nd_offset(scene->bodies.items[manifold->b].pose.position,
                                        manifold->points[0].position);
                // A level push on an upright capsule passes through its axis.
                float height = nd_dot(nd_displacement(state->foot, at), character->vertical);
                add_impulse(plan, &sum, nd_scale(normal, impulse),
                            nd_scale(character->vertical, height));
                touches = true;
            }
        }
    }
    if (nd_has_dynamic_body(character) && (touches || takes_all(plan))) {
        // This also counts joints, and the impulses that kinematic characters gave.
        sum.linear = nd_scale(level_part(plan, plan->solver_change), character->settings.mass);
    }
    return sum;
}

// Returns the level momentum that the character has gained in this tick, less what scripts and
// outside forces gave it.
static nd_vec3 momentum_gained(nd_move_plan *plan) {
    nd_move_state *state = &plan->state;
    const nd_character *character = &state->character;
    // Catching up with the vessel takes momentum too. Left until the next tick, that would make a
    // vessel that is lighter than its riders oscillate.
    nd_match_ground_velocity(state, state->scene->dt);
    nd_vec3 given = nd_add_scaled(plan->given_velocity, plan->saved_acceleration.linear,
                                  state->scene->dt),
            gained = nd_sub(nd_add(character->frame_velocity, state->velocity), given);
    return nd_scale(level_part(plan, gained), character->settings.mass);
}

// Sets the push that the next tick expects: as much of this tick's as the character's legs can keep
// up. It is averaged with the last estimate, which would otherwise swing from tick to tick.
static void expect_push(nd_move_plan *plan, nd_wrench push) {
    nd_character *character = &plan->state.character;
    nd_wrench *steady = &character->steady_push;
    float size = nd_length(push.linear),
          strength = character->settings.mass * nd_length(level_part(plan, plan->velocity_change)),
          kept = size > strength ? strength / size : 1;
    *steady = size == 0 ? (nd_wrench){0}
                        : (nd_wrench){nd_lerp(steady->linear, nd_scale(push.linear, kept), 0.5f),
                                      nd_lerp(steady->angular, nd_scale(push.angular, kept), 0.5f)};
}

void nd_settle_reaction(nd_scene *scene, const float *total_impulses, nd_move_plan *plan) {
    nd_move_state *state = &plan->state;
    nd_character *character = &state->character;
    nd_vessel sharers = plan->vessel;
    nd_wrench contacts = sum_contacts(plan, total_impulses, &sharers);
    nd_vec3 rest = nd_sub(contacts.linear, character->steady_push.linear);
    rest = takes_all(plan) ? nd_sub(rest, momentum_gained(plan)) : rest;

    expect_push(plan, contacts);
    if (nd_is_zero(rest)) {
        return;
    }
    bool rides = nd_is_grounded(character) && nd_has_dynamic_body(character) &&
                 nd_traction(state) == FLT_MAX;
    nd_vessel_mass mass =
        nd_weigh_vessel(scene, &sharers, state->foot, rides ? character->settings.mass : 0);
    // The impulse acts at the height of the centre of mass, so that it does not rock the vessel.
    nd_vec3 arm = nd_scale(character->vertical, nd_dot(mass.center, character->vertical)),
            change = nd_push_vessel(scene, &sharers, &mass, (nd_wrench){rest, nd_cross(arm, rest)},
                                    true);
    if (rides) {
        character->frame_velocity = nd_add(character->frame_velocity, change);
    }
}
