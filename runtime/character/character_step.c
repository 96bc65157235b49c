// Plans are made and mended in parallel, and applied to the scene one after another.
#include "character_step.h"

#include "broad_phase.h"
#include "rigid_body.h"
#include "solver_coupling.h"

#define CHARACTER_GRAIN 16
// It can jump, land and be crushed in one tick.
#define EVENTS_EACH 3

static void plan_block(void *context, nd_block block) {
    const nd_crowd_tick *t = context;
    float step_fade = nd_step_offset_decay(t->tick.scene->dt);
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_plan_tick(t->tick.scene, t->sky, &t->crowd->items[i], step_fade, &t->plans->items[i]);
    }
}

static bool keep_plans(nd_plans *plans, uint32_t count) {
    if (!nd_reserve(plans, count)) {
        return false;
    }
    while (plans->count < count) {
        nd_push(plans, (nd_move_plan){0});
    }
    return true;
}

bool nd_plan_characters(nd_crowd_tick t) {
    nd_scene *scene = t.tick.scene;
    uint32_t count = t.crowd->count;
    if (count == 0) {
        return true;
    }
    if (!keep_plans(t.plans, count) ||
        !nd_scene_reserve_events(scene, EVENTS_EACH * count + scene->totals.joints) ||
        !nd_refit_dirty_bodies(t.tick)) {
        return false;
    }
    nd_pool_run(t.tick.work->pool, count, CHARACTER_GRAIN, plan_block, &t);
    for (uint32_t i = 0; i < count; i++) {
        nd_submit_plan(scene, &t.crowd->items[i], &t.plans->items[i]);
        nd_activate_body(scene, t.crowd->items[i].body);
    }
    for (uint32_t i = 0; i < count; i++) {
        nd_move_state *m = &t.plans->items[i].mover;
        for (nd_pending_impulse *shove = m->shoves; shove < m->shoves + m->shove_count; shove++) {
            shove->saved = scene->bodies.items[shove->body].velocity;
            nd_apply_force_at(scene, shove->body, shove->impulse, shove->arm, true);
        }
    }
    return true;
}

void nd_cancel_plans(nd_crowd_tick t) {
    for (uint32_t i = t.crowd->count; i-- > 0;) {
        const nd_move_state *m = &t.plans->items[i].mover;
        for (int k = 0; k < m->shove_count; k++) {
            t.tick.scene->bodies.items[m->shoves[k].body].velocity = m->shoves[k].saved;
        }
    }
    for (uint32_t i = 0; i < t.crowd->count; i++) {
        nd_rigid_body *body = &t.tick.scene->bodies.items[t.crowd->items[i].body];
        if (t.plans->items[i].steady_pair != ND_NONE) {
            t.tick.scene->pairs.items[t.plans->items[i].steady_pair].slack = 0;
        }
        body->velocity = t.plans->items[i].saved_velocity;
        body->acceleration = t.plans->items[i].saved_acceleration;
    }
}

void nd_couple_characters(nd_crowd_tick t) {
    for (uint32_t i = 0; i < t.crowd->count; i++) {
        nd_couple_plan(t.tick.scene, &t.plans->items[i]);
    }
}

static void reconcile_block(void *context, nd_block block) {
    const nd_crowd_tick *t = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_move_plan *plan = &t->plans->items[i];
        plan->weight = nd_weight_on_ground(plan);
        nd_reconcile_plan(&t->crowd->items[i], plan);
    }
}

// Contact events go by the gaps in the manifolds, which were opened for the plan.
static void close_contacts(nd_scene *scene, const nd_character *c) {
    for (uint32_t link = scene->bodies.items[c->body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        uint32_t first = scene->pairs.items[link / 2].first_manifold;
        nd_body other = nd_handle_of(scene, nd_link_other(scene, link));
        if (first != ND_NONE &&
            (c->footing.body.generation == other.generation || nd_touches_wall(c, other))) {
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
        nd_swap_shape(scene, c->body, c->build.shapes[c->crouching]);
        body->previous_pose.position =
            nd_offset(body->previous_pose.position, nd_rotate(body->previous_pose.rotation, shift));
    }
    body->pose = (nd_pose){nd_capsule_center(m, nd_half_segment(c)), m->rotation};
    c->last_velocity = nd_limit_length(nd_add(c->frame, m->velocity), ND_MAX_SPEED);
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
        uint32_t ground = m->self.footing.body.index;
        nd_apply_force_at(scene, ground, plan->weight,
                          nd_between(scene->bodies.items[ground].pose.position,
                                     nd_offset(m->foot, m->self.footing.offset)),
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

void nd_finish_characters(nd_crowd_tick t) {
    nd_pool_run(t.tick.work->pool, t.crowd->count, CHARACTER_GRAIN, reconcile_block, &t);
    for (uint32_t i = 0; i < t.crowd->count; i++) {
        nd_move_state *m = &t.plans->items[i].mover;
        move_body(t.tick, &t.crowd->items[i], m);
        if (t.tick.work->reporting) {
            add_events(t.tick.scene, &t.plans->items[i]);
        }
        m->self.crusher = nd_handle_of(t.tick.scene, m->crusher);
        t.crowd->items[i] = m->self;
    }
    for (uint32_t i = 0; i < t.crowd->count; i++) {
        add_weight(t.tick.scene, &t.plans->items[i]);
    }
}
