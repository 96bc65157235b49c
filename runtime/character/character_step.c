// Plans and corrects the characters' moves in parallel, and applies them to the scene one at a
// time.
#include "character_step.h"

#include "broad_phase.h"
#include "ground_reaction.h"
#include "hits.h"
#include "moving_ground.h"
#include "rigid_body.h"
#include "solver_coupling.h"
#include "water_store.h"

// Characters in each block of a parallel loop.
#define CHARACTER_GRAIN 16
// A character that has not jumped lands if it has touched nothing for more than this many seconds,
// or if it hits the ground at more than this many m/s.
#define MIN_FLIGHT_TIME 0.15f
#define MIN_IMPACT_SPEED 2.0f

// What the tasks of the parallel loops are given.
typedef struct planning_job {
    const nd_scene *scene;
    const nd_field_store *field_store;
    const nd_water_store *water_store;
    nd_character_store *store;
} planning_job;

static void plan_block(void *context, nd_block block) {
    const planning_job *job = context;
    float offset_decay = nd_step_offset_decay(job->scene->dt);
    for (uint32_t i = block.begin; i < block.end; i++) {
        job->store->plans.items[i].state.stored = job->store->characters.items;
        job->store->plans.items[i].state.water_store = job->water_store;
        nd_plan_tick(job->scene, job->field_store, &job->store->characters.items[i], offset_decay,
                     &job->store->plans.items[i]);
    }
}

// Makes sure that there are `count` plans. Existing ones are kept for the sake of their mesh
// caches.
static bool reserve_plans(nd_character_store *store, uint32_t count) {
    if (!nd_reserve(&store->plans, count)) {
        return false;
    }
    while (store->plans.count < count) {
        nd_push(&store->plans, (nd_move_plan){0});
    }
    return true;
}

bool nd_plan_characters(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    nd_scene *scene = step->tick.scene;
    uint32_t count = nd_standing_count(store);
    if (count == 0) {
        step->tick.work->impulses_wanted = false;
        return true;
    }
    if (!reserve_plans(store, count) ||
        !nd_scene_reserve_events(scene, ND_EVENTS_PER_CHARACTER * count + scene->totals.joints) ||
        !nd_refit_dirty_bodies(step->tick)) {
        return false;
    }
    const nd_water_store *water_store = nd_read_state(step, &nd_water_subsystem);
    planning_job job = {scene, nd_read_state(step, &nd_gravity_subsystem),
                        water_store->waters.used > 0 ? water_store : NULL, store};
    nd_pool_run(step->tick.work->pool, count, CHARACTER_GRAIN, plan_block, &job);
    store->plans_submitted = true;
    store->any_supported = false;
    for (uint32_t i = 0; i < count; i++) {
        store->any_supported |= store->plans.items[i].state.character.support.generation != 0;
        nd_submit_plan(scene, &store->characters.items[i], &store->plans.items[i]);
        nd_activate_body(scene, store->characters.items[i].body);
    }
    for (uint32_t i = 0; i < count; i++) {
        nd_move_state *state = &store->plans.items[i].state;
        for (nd_pending_impulse *pending = state->impulses;
             pending < state->impulses + state->impulse_count; pending++) {
            pending->saved_velocity = scene->bodies.items[pending->body].velocity;
            nd_apply_force_at(scene, pending->body, pending->impulse, pending->arm, true);
        }
    }
    step->tick.work->impulses_wanted = store->any_supported;
    return true;
}

void nd_cancel_plans(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    if (!store->plans_submitted) {
        return;
    }
    store->plans_submitted = false;
    for (uint32_t i = nd_standing_count(store); i-- > 0;) {
        const nd_move_state *state = &store->plans.items[i].state;
        for (int k = 0; k < state->impulse_count; k++) {
            step->tick.scene->bodies.items[state->impulses[k].body].velocity =
                state->impulses[k].saved_velocity;
        }
    }
    for (uint32_t i = 0; i < nd_standing_count(store); i++) {
        nd_rigid_body *body = &step->tick.scene->bodies.items[store->characters.items[i].body];
        if (store->plans.items[i].reused_pair != ND_NONE) {
            step->tick.scene->pairs.items[store->plans.items[i].reused_pair].motion_budget = 0;
        }
        body->velocity = store->plans.items[i].saved_velocity;
        body->acceleration = store->plans.items[i].saved_acceleration;
    }
}

void nd_couple_characters(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    for (uint32_t i = 0; store->any_supported && i < nd_standing_count(store); i++) {
        if (store->plans.items[i].state.character.support.generation != 0) {
            nd_brace_vessel(step->tick.scene, &store->plans.items[i]);
        }
    }
    for (uint32_t i = 0; i < nd_standing_count(store); i++) {
        nd_couple_plan(step->tick.scene, &store->plans.items[i]);
    }
}

static void reconcile_block(void *context, nd_block block) {
    nd_character_store *store = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_move_plan *plan = &store->plans.items[i];
        plan->weight = nd_weight_on_ground(plan);
        nd_reconcile_plan(&store->characters.items[i], plan, store->plans.items);
    }
}

// Contact events are found from the gaps in the manifolds, which nd_couple_plan widened. This
// closes the gap to the ground and to each wall that the character touches.
static void mark_contacts_touching(nd_scene *scene, const nd_character *character) {
    for (uint32_t link = scene->bodies.items[character->body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        uint32_t first = scene->pairs.items[link / 2].first_manifold;
        nd_body other = nd_handle_of(scene, nd_link_other(scene, link));
        if (first != ND_NONE && (character->ground.body.generation == other.generation ||
                                 nd_touches_wall(character, other))) {
            scene->manifolds.items[first].points[0].gap = 0;
        }
    }
}

// Puts a character's body where its plan ends.
static void move_body(nd_tick tick, const nd_character *before, nd_move_state *state) {
    nd_scene *scene = tick.scene;
    nd_character *character = &state->character;
    nd_rigid_body *body = &scene->bodies.items[character->body];
    if (character->crouching != before->crouching) {
        nd_vec3 shift = {0, nd_half_segment(character) - nd_half_segment(before), 0};
        nd_swap_shape(scene, character->body, character->constants.shapes[character->crouching]);
        body->previous_pose.position =
            nd_offset(body->previous_pose.position, nd_rotate(body->previous_pose.rotation, shift));
    }
    body->pose = (nd_pose){nd_capsule_center(state, nd_half_segment(character)), state->rotation};
    character->last_velocity =
        nd_limit_length(nd_add(character->frame_velocity, state->velocity), ND_MAX_SPEED);
    body->velocity = (nd_velocity){.linear = character->last_velocity};
    scene->motions.items[character->body].last =
        (nd_motion){.travel = nd_displacement(body->previous_pose.position, body->pose.position)};
    // The plan has tunnelled through nothing, so the body needs no sweep. A character never sleeps
    // either.
    tick.work->body_flags.items[scene->slots.items[character->body]] = 0;
    if (nd_fit_bounds(scene, character->body)) {
        nd_move_proxy(scene, character->body);
    }
    mark_contacts_touching(scene, character);
}

static void add_weight(nd_scene *scene, const nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    if (nd_is_grounded(&state->character) && !nd_is_zero(plan->weight)) {
        uint32_t ground = state->character.ground.body.index;
        nd_apply_force_at(scene, ground, plan->weight,
                          nd_displacement(scene->bodies.items[ground].pose.position,
                                          nd_offset(state->foot, state->character.ground.offset)),
                          false);
    }
}

// Losing the ground and finding it again within one tick is not a landing. Nor is sliding or
// skimming back onto it, as where gravity changes direction under a character's feet.
static bool has_landed(const nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    return state->landed && plan->start_ground.generation == 0 &&
           nd_is_grounded(&state->character) &&
           (state->character.flight_time > MIN_FLIGHT_TIME ||
            state->impact_speed > MIN_IMPACT_SPEED);
}

static void add_events(nd_scene *scene, const nd_move_plan *plan) {
    const nd_move_state *state = &plan->state;
    nd_body handle = nd_handle_of(scene, state->character.body);
    if (state->jumped) {
        nd_push(&scene->events, ((nd_event){ND_EVENT_JUMP, .a = handle}));
    }
    if (has_landed(plan)) {
        nd_push(&scene->events, ((nd_event){ND_EVENT_LAND, handle, state->landed_on,
                                            .speed = state->landing_speed}));
    }
    if (state->crusher != ND_NONE && state->character.crusher.generation == 0) {
        nd_push(&scene->events,
                ((nd_event){ND_EVENT_CRUSH, handle, .b = nd_handle_of(scene, state->crusher)}));
    }
}

void nd_finish_characters(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    nd_pool_run(step->tick.work->pool, nd_standing_count(store), CHARACTER_GRAIN, reconcile_block,
                store);
    store->plans_submitted = false;
    for (uint32_t i = 0; store->any_supported && i < nd_standing_count(store); i++) {
        if (store->plans.items[i].vessel.count > 0) {
            nd_settle_reaction(step->tick.scene, step->tick.work->total_impulses.items,
                               &store->plans.items[i]);
        }
    }
    for (uint32_t i = 0; i < nd_standing_count(store); i++) {
        nd_move_state *state = &store->plans.items[i].state;
        nd_turn_with_carrier(state);
        move_body(step->tick, &store->characters.items[i], state);
        if (step->tick.work->events_enabled) {
            add_events(step->tick.scene, &store->plans.items[i]);
            nd_add_impact_events(step->tick.scene, &store->characters.items[i], state);
        }
        if (nd_is_grounded(&state->character)) {
            state->character.flight_time = 0;
        }
        state->character.crusher = nd_handle_of(step->tick.scene, state->crusher);
        store->characters.items[i] = state->character;
    }
    for (uint32_t i = 0; i < nd_standing_count(store); i++) {
        add_weight(step->tick.scene, &store->plans.items[i]);
    }
}
