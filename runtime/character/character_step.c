// Plans are made and mended in parallel, and applied to the scene one after another.
#include "character_step.h"

#include "broad_phase.h"
#include "rigid_body.h"
#include "solver_coupling.h"

#define CHARACTER_GRAIN 16

// What the tasks of the parallel loops are given.
typedef struct planning_job {
    const nd_scene *scene;
    const nd_field_store *field_store;
    nd_character_store *store;
} planning_job;

static void plan_block(void *context, nd_block block) {
    const planning_job *job = context;
    float step_fade = nd_step_offset_decay(job->scene->dt);
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_plan_tick(job->scene, job->field_store, &job->store->characters.items[i], step_fade,
                     &job->store->plans.items[i]);
    }
}

static bool keep_plans(nd_character_store *store, uint32_t count) {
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
    uint32_t count = store->characters.count;
    if (count == 0) {
        return true;
    }
    if (!keep_plans(store, count) ||
        !nd_scene_reserve_events(scene, ND_EVENTS_PER_CHARACTER * count + scene->totals.joints) ||
        !nd_refit_dirty_bodies(step->tick)) {
        return false;
    }
    planning_job job = {scene, nd_read_state(step, &nd_gravity_subsystem), store};
    nd_pool_run(step->tick.work->pool, count, CHARACTER_GRAIN, plan_block, &job);
    store->plans_submitted = true;
    for (uint32_t i = 0; i < count; i++) {
        nd_submit_plan(scene, &store->characters.items[i], &store->plans.items[i]);
        nd_activate_body(scene, store->characters.items[i].body);
    }
    for (uint32_t i = 0; i < count; i++) {
        nd_move_state *m = &store->plans.items[i].mover;
        for (nd_pending_impulse *shove = m->shoves; shove < m->shoves + m->shove_count; shove++) {
            shove->saved = scene->bodies.items[shove->body].velocity;
            nd_apply_force_at(scene, shove->body, shove->impulse, shove->arm, true);
        }
    }
    return true;
}

void nd_cancel_plans(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    if (!store->plans_submitted) {
        return;
    }
    store->plans_submitted = false;
    for (uint32_t i = store->characters.count; i-- > 0;) {
        const nd_move_state *m = &store->plans.items[i].mover;
        for (int k = 0; k < m->shove_count; k++) {
            step->tick.scene->bodies.items[m->shoves[k].body].velocity = m->shoves[k].saved;
        }
    }
    for (uint32_t i = 0; i < store->characters.count; i++) {
        nd_rigid_body *body = &step->tick.scene->bodies.items[store->characters.items[i].body];
        if (store->plans.items[i].steady_pair != ND_NONE) {
            step->tick.scene->pairs.items[store->plans.items[i].steady_pair].slack = 0;
        }
        body->velocity = store->plans.items[i].saved_velocity;
        body->acceleration = store->plans.items[i].saved_acceleration;
    }
}

void nd_couple_characters(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    for (uint32_t i = 0; i < store->characters.count; i++) {
        nd_couple_plan(step->tick.scene, &store->plans.items[i]);
    }
}

static void reconcile_block(void *context, nd_block block) {
    nd_character_store *store = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_move_plan *plan = &store->plans.items[i];
        plan->weight = nd_weight_on_ground(plan);
        nd_reconcile_plan(&store->characters.items[i], plan);
    }
}

// Contact events go by the gaps in the manifolds, which were opened for the plan.
static void close_contacts(nd_scene *scene, const nd_character *c) {
    for (uint32_t link = scene->bodies.items[c->body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        uint32_t first = scene->pairs.items[link / 2].first_manifold;
        nd_body other = nd_handle_of(scene, nd_link_other(scene, link));
        if (first != ND_NONE &&
            (c->ground.body.generation == other.generation || nd_touches_wall(c, other))) {
            scene->manifolds.items[first].points[0].gap = 0;
        }
    }
}

static void move_body(nd_tick tick, const nd_character *before, nd_move_state *m) {
    nd_scene *scene = tick.scene;
    nd_character *c = &m->self;
    nd_rigid_body *body = &scene->bodies.items[c->body];
    if (c->crouching != before->crouching) {
        nd_vec3 shift = {0, nd_half_segment(c) - nd_half_segment(before), 0};
        nd_swap_shape(scene, c->body, c->constants.shapes[c->crouching]);
        body->previous_pose.position =
            nd_offset(body->previous_pose.position, nd_rotate(body->previous_pose.rotation, shift));
    }
    body->pose = (nd_pose){nd_capsule_center(m, nd_half_segment(c)), m->rotation};
    c->last_velocity = nd_limit_length(nd_add(c->frame_velocity, m->velocity), ND_MAX_SPEED);
    body->velocity = (nd_velocity){.linear = c->last_velocity};
    scene->motions.items[c->body].last =
        (nd_motion){.travel = nd_between(body->previous_pose.position, body->pose.position)};
    // Its strides have passed through nothing, so it needs no sweep; and it never sleeps.
    tick.work->reports.items[scene->slots.items[c->body]] = 0;
    if (nd_fit_bounds(scene, c->body)) {
        nd_move_proxy(scene, c->body);
    }
    close_contacts(scene, c);
}

static void add_weight(nd_scene *scene, const nd_move_plan *plan) {
    const nd_move_state *m = &plan->mover;

    if (nd_is_grounded(&m->self) && !nd_is_zero(plan->weight)) {
        uint32_t ground = m->self.ground.body.index;
        nd_apply_force_at(scene, ground, plan->weight,
                          nd_between(scene->bodies.items[ground].pose.position,
                                     nd_offset(m->foot, m->self.ground.offset)),
                          false);
    }
}

// Ground that it lost and found again within the tick was never left.
static void add_events(nd_scene *scene, const nd_move_plan *plan) {
    const nd_move_state *m = &plan->mover;
    nd_body self = nd_handle_of(scene, m->self.body);
    if (m->jumped) {
        nd_push(&scene->events, ((nd_event){ND_EVENT_JUMP, .a = self}));
    }
    if (m->landed && plan->first_ground.generation == 0 && nd_is_grounded(&m->self)) {
        nd_push(&scene->events,
                ((nd_event){ND_EVENT_LAND, self, m->landed_on, .speed = m->landing_speed}));
    }
    if (m->crusher != ND_NONE && m->self.crusher.generation == 0) {
        nd_push(&scene->events,
                ((nd_event){ND_EVENT_CRUSH, self, .b = nd_handle_of(scene, m->crusher)}));
    }
}

void nd_finish_characters(void *subsystem_state, const nd_step *step) {
    nd_character_store *store = subsystem_state;
    nd_pool_run(step->tick.work->pool, store->characters.count, CHARACTER_GRAIN, reconcile_block,
                store);
    store->plans_submitted = false;
    for (uint32_t i = 0; i < store->characters.count; i++) {
        nd_move_state *m = &store->plans.items[i].mover;
        move_body(step->tick, &store->characters.items[i], m);
        if (step->tick.work->reporting) {
            add_events(step->tick.scene, &store->plans.items[i]);
        }
        m->self.crusher = nd_handle_of(step->tick.scene, m->crusher);
        store->characters.items[i] = m->self;
    }
    for (uint32_t i = 0; i < store->characters.count; i++) {
        add_weight(step->tick.scene, &store->plans.items[i]);
    }
}
