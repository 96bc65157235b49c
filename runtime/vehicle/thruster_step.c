// Runs the hover rigs in parallel, and then applies the thrusters' forces in the order of the
// thrusters.
#include "thruster_step.h"

#include "broad_phase.h"
#include "hover_controller.h"
#include "rigid_body.h"

// Rigs in each block of the parallel loop.
#define RIG_GRAIN 16

// Makes a job for each rig that has thrusters, and gives it its part of the scratch arrays.
static bool list_jobs(nd_thruster_store *store) {
    nd_thruster_scratch *scratch = &store->scratch;
    nd_thruster_totals totals = store->totals;
    scratch->jobs.count = 0;
    if (!nd_reserve(&scratch->jobs, totals.rigs) ||
        !nd_clear_and_resize(&scratch->gap_rates, totals.thrusters) ||
        !nd_clear_and_resize(&scratch->actuators,
                             totals.thrusters + ND_EXTRA_ACTUATORS * (size_t)totals.rigs)) {
        return false;
    }
    for (uint32_t i = 0, used = 0; i < store->rigs.count; i++) {
        nd_hover_rig *rig = &store->rigs.items[i];
        if (rig->thruster_count > 0) {
            size_t first = used + ND_EXTRA_ACTUATORS * (size_t)scratch->jobs.count;
            nd_push(&scratch->jobs, ((nd_hover_job){rig, &scratch->actuators.items[first],
                                                    .gap_rates = &scratch->gap_rates.items[used]}));
            used += rig->thruster_count;
        } else if (rig->generation != 0) {
            rig->state.ground = (nd_body){0};
            rig->state.gap = INFINITY;
        }
    }
    return true;
}

typedef struct rig_loop {
    const nd_scene *scene;
    nd_thruster_store *store;
    nd_hover_job *jobs;
} rig_loop;

static void run_block(void *context, nd_block block) {
    const rig_loop *loop = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_run_hover_rig(loop->scene, loop->store, &loop->jobs[i]);
    }
}

// Returns the vector from the body's centre of mass to a thruster, in world axes.
static nd_vec3 arm_of(const nd_rigid_body *body, const nd_thruster_record *thruster) {
    return nd_rotate(body->pose.rotation, nd_sub(thruster->settings.at, body->local_center));
}

static nd_vec3 force_of(const nd_rigid_body *body, const nd_thruster_record *thruster) {
    return nd_rotate(body->pose.rotation, nd_scale(thruster->settings.direction, thruster->force));
}

// Applies the reaction of a rig's thrust to dynamic ground. Ground that is lighter than the hull
// takes all of the hull's weight, but only a part of the controller's corrections. It would give
// way to those faster than the rig expects, and the two would oscillate.
static void push_ground(nd_scene *scene, const nd_thruster_store *store, const nd_hover_job *job) {
    const nd_rigid_body *body = &scene->bodies.items[job->rig->body];
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE; i = store->thrusters.items[i].next) {
        const nd_thruster_record *thruster = &store->thrusters.items[i];
        if (thruster->ground == ND_NONE || !nd_is_dynamic(&scene->bodies.items[thruster->ground])) {
            continue;
        }
        const nd_rigid_body *ground = &scene->bodies.items[thruster->ground];
        float mass_ratio = nd_min(ground->mass / body->mass, 1),
              proximity = nd_clamp(2 - thruster->gap / job->rig->settings.height, 0, 1),
              weight = proximity * nd_max(job->supported_weight, 0) * body->mass /
                       (float)job->rig->thruster_count;
        nd_vec3 up = nd_rotate(body->pose.rotation, ND_UP),
                force = nd_lerp(nd_scale(up, weight), force_of(body, thruster), mass_ratio);
        nd_vec3 arm = nd_add_scaled(arm_of(body, thruster), up, -thruster->gap);
        nd_apply_force_at(scene, thruster->ground, nd_negate(force),
                          nd_add(nd_displacement(ground->pose.position, body->pose.position), arm),
                          false);
    }
}

bool nd_apply_thrust(nd_tick tick, nd_thruster_store *store) {
    nd_thruster_scratch *scratch = &store->scratch;
    nd_scene *scene = tick.scene;
    if (store->totals.thrusters + store->totals.rigs == 0 ||
        store->totals.next_tick > scene->totals.tick) {
        return true;
    }
    if (!list_jobs(store) || !nd_refit_dirty_bodies(tick)) {
        return false;
    }
    store->totals.next_tick = scene->totals.tick + 1;
    nd_pool_run(tick.work->pool, scratch->jobs.count, RIG_GRAIN, run_block,
                &(rig_loop){scene, store, scratch->jobs.items});
    for (uint32_t i = 0; i < store->thrusters.count; i++) {
        nd_thruster_record *thruster = &store->thrusters.items[i];
        float power = thruster->settings.throttle * thruster->settings.health;
        thruster->force = power > 0 ? power * nd_max_thrust(store, scene, thruster) : 0;
        if (thruster->force > 0) {
            const nd_rigid_body *body = &scene->bodies.items[thruster->body];
            nd_apply_force_at(scene, thruster->body, force_of(body, thruster),
                              arm_of(body, thruster), false);
        }
    }
    for (const nd_hover_job *job = scratch->jobs.items;
         job < scratch->jobs.items + scratch->jobs.count; job++) {
        nd_accelerate(scene, job->rig->body, job->acceleration, false);
        if (job->rig->settings.push_ground) {
            push_ground(scene, store, job);
        }
    }
    return true;
}
