// Rigs run in parallel, and forces are added in the order of the thrusters.
#include "thruster_step.h"

#include "broad_phase.h"
#include "rigid_body.h"

#define RIG_GRAIN 16

void nd_thrust_work_free(nd_thrust_work *work) {
    nd_free(&work->jobs);
    nd_free(&work->actuators);
    nd_free(&work->rates);
}

static bool list_jobs(nd_thruster_store *hangar, nd_thrust_work *work) {
    nd_thruster_totals totals = hangar->totals;
    work->jobs.count = 0;
    if (!nd_reserve(&work->jobs, totals.rigs) || !nd_refill(&work->rates, totals.thrusters) ||
        !nd_refill(&work->actuators, totals.thrusters + ND_EXTRA_ACTUATORS * (size_t)totals.rigs)) {
        return false;
    }
    for (uint32_t i = 0, used = 0; i < hangar->rigs.count; i++) {
        nd_hover_rig *rig = &hangar->rigs.items[i];
        if (rig->count > 0) {
            size_t first = used + ND_EXTRA_ACTUATORS * (size_t)work->jobs.count;
            nd_push(&work->jobs, ((nd_hover_job){rig, &work->actuators.items[first],
                                                 .rates = &work->rates.items[used]}));
            used += rig->count;
        } else if (rig->generation != 0) {
            rig->state.ground = (nd_body){0};
            rig->state.gap = INFINITY;
        }
    }
    return true;
}

typedef struct running {
    const nd_scene *scene;
    nd_thruster_store *hangar;
    nd_hover_job *jobs;
} running;

static void run_block(void *context, nd_block block) {
    const running *r = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_run_hover_rig(r->scene, r->hangar, &r->jobs[i]);
    }
}

static nd_vec3 arm_of(const nd_rigid_body *body, const nd_thruster_record *t) {
    return nd_rotate(body->pose.rotation, nd_sub(t->settings.at, body->local_center));
}

static nd_vec3 force_of(const nd_rigid_body *body, const nd_thruster_record *t) {
    return nd_rotate(body->pose.rotation, nd_scale(t->settings.direction, t->force));
}

// Ground that is lighter than the hull takes all of its weight, but only a share of its
// corrections. It would give way to those faster than the rig expects, and the two would shake.
static void push_ground(nd_scene *scene, const nd_thruster_store *hangar, const nd_hover_job *job) {
    const nd_rigid_body *body = &scene->bodies.items[job->rig->body];
    for (uint32_t i = job->rig->first; i != ND_NONE; i = hangar->thrusters.items[i].next) {
        const nd_thruster_record *t = &hangar->thrusters.items[i];
        if (t->ground == ND_NONE || !nd_is_dynamic(&scene->bodies.items[t->ground])) {
            continue;
        }
        const nd_rigid_body *ground = &scene->bodies.items[t->ground];
        float share = nd_min(ground->mass / body->mass, 1),
              nearness = nd_clamp(2 - t->gap / job->rig->settings.height, 0, 1),
              weight = nearness * nd_max(job->carried, 0) * body->mass / (float)job->rig->count;
        nd_vec3 up = nd_rotate(body->pose.rotation, ND_UP),
                push = nd_lerp(nd_scale(up, weight), force_of(body, t), share);
        nd_vec3 arm = nd_add_scaled(arm_of(body, t), up, -t->gap);
        nd_apply_force_at(scene, t->ground, nd_negate(push),
                          nd_add(nd_between(ground->pose.position, body->pose.position), arm),
                          false);
    }
}

bool nd_apply_thrust(nd_tick tick, nd_thruster_store *hangar, nd_thrust_work *work) {
    nd_scene *scene = tick.scene;
    if (hangar->totals.thrusters + hangar->totals.rigs == 0 ||
        hangar->totals.next_tick > scene->totals.tick) {
        return true;
    }
    if (!list_jobs(hangar, work) || !nd_refit_dirty_bodies(tick)) {
        return false;
    }
    hangar->totals.next_tick = scene->totals.tick + 1;
    nd_pool_run(tick.work->pool, work->jobs.count, RIG_GRAIN, run_block,
                &(running){scene, hangar, work->jobs.items});
    for (uint32_t i = 0; i < hangar->thrusters.count; i++) {
        nd_thruster_record *t = &hangar->thrusters.items[i];
        float power = t->settings.throttle * t->settings.health;
        t->force = power > 0 ? power * nd_max_thrust(hangar, scene, t) : 0;
        if (t->force > 0) {
            const nd_rigid_body *body = &scene->bodies.items[t->body];
            nd_apply_force_at(scene, t->body, force_of(body, t), arm_of(body, t), false);
        }
    }
    for (const nd_hover_job *job = work->jobs.items; job < work->jobs.items + work->jobs.count;
         job++) {
        nd_accelerate(scene, job->rig->body, job->acceleration, false);
        if (job->rig->settings.push_ground) {
            push_ground(scene, hangar, job);
        }
    }
    return true;
}
