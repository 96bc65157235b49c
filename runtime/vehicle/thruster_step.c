// Runs the hover rigs and flight controllers in parallel, and then applies every thruster's force,
// in order.
#include "thruster_step.h"

#include "broad_phase.h"
#include "flight_controller.h"
#include "hover_controller.h"
#include "integrate.h"
#include "rigid_body.h"

// Rigs or flight controllers in each block of a parallel loop.
#define DRIVER_GRAIN 16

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

// Makes a job for each flight controller, and gives it its part of the scratch array.
static bool list_flight_jobs(nd_thruster_store *store) {
    nd_thruster_scratch *scratch = &store->scratch;
    scratch->flight_jobs.count = 0;
    if (store->flights.used == 0) {
        return true;
    }
    // One share more, so that the array exists even if there are no thrusters.
    if (!nd_reserve(&scratch->flight_jobs, store->flights.used) ||
        !nd_clear_and_resize(&scratch->shares, store->totals.thrusters + 1)) {
        return false;
    }
    nd_thrust_share *shares = scratch->shares.items;
    for (uint32_t i = 0; i < store->flights.count; i++) {
        nd_flight_record *flight = nd_flight_at(store, i);
        if (flight->header.generation != 0) {
            nd_push(&scratch->flight_jobs, ((nd_flight_job){flight, shares}));
            shares += flight->thruster_count;
        }
    }
    return true;
}

typedef struct driver_loop {
    const nd_scene *scene;
    nd_thruster_store *store;
} driver_loop;

static void run_rigs(void *context, nd_block block) {
    const driver_loop *loop = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_run_hover_rig(loop->scene, loop->store, &loop->store->scratch.jobs.items[i]);
    }
}

static void run_flights(void *context, nd_block block) {
    const driver_loop *loop = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        nd_run_flight(loop->scene, loop->store, &loop->store->scratch.flight_jobs.items[i]);
    }
}

// Returns the vector from the body's centre of mass to a thruster, in world axes.
static nd_vec3 arm_of(const nd_rigid_body *body, const nd_thruster_record *thruster) {
    return nd_rotate(body->pose.rotation, nd_sub(thruster->settings.at, body->local_center));
}

// Returns a thruster's force in the body's frame.
static nd_vec3 force_of(const nd_thruster_record *thruster) {
    return nd_scale(thruster->settings.direction, thruster->force);
}

// Forces and torques for each kilogram of a body, in its own frame.
typedef struct specific_load {
    nd_vec3 force, torque;
} specific_load;

// Sets a thruster's force for this tick, and adds it to `load`.
static void fire(const nd_scene *scene, const nd_thruster_store *store,
                 nd_thruster_record *thruster, specific_load *load) {
    float power = thruster->settings.throttle * thruster->settings.health;
    thruster->force = power > 0 ? power * nd_max_thrust(store, scene, thruster) : 0;
    if (thruster->force > 0) {
        const nd_rigid_body *body = &scene->bodies.items[thruster->body];
        nd_vec3 force = nd_limit_length(nd_scale(force_of(thruster), body->inverse_mass),
                                        ND_MAX_SPECIFIC_FORCE);
        *load = (specific_load){nd_add(load->force, force),
                                nd_add(load->torque, nd_thruster_torque(body, thruster, force))};
    }
}

// Accelerates a body by a load and by an angular acceleration `turn`, both in its own frame.
// `rotation` is the body's nd_thrust_rotation.
static void apply_load(nd_scene *scene, uint32_t index, specific_load load, nd_vec3 turn,
                       nd_quat rotation) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    nd_sym3 inverse_inertia = nd_specific_inverse_inertia(body);
    nd_vec3 angular =
        nd_add(nd_sym_apply(&inverse_inertia, nd_rotate(body->pose.rotation, load.torque)),
               nd_rotate(body->pose.rotation, turn));
    // The inertia is that of the start of the tick, so the torque meets it in that frame, and only
    // the acceleration that results is turned. For a slow body, the solver does that.
    if (nd_length(body->velocity.angular) * scene->dt > ND_FAST_ROTATION) {
        angular = nd_rotate(rotation, nd_unrotate(body->pose.rotation, angular));
    }
    nd_accelerate(scene, index, (nd_velocity){nd_rotate(rotation, load.force), angular}, false);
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
              mass_share = body->mass / (float)job->rig->thruster_count,
              weight = proximity * nd_max(job->supported_weight, 0) * mass_share;
        nd_vec3 thrust = nd_add_scaled(force_of(thruster), job->side_thrust, mass_share),
                force =
                    nd_rotate(job->rotation, nd_lerp(nd_scale(ND_UP, weight), thrust, mass_ratio)),
                up = nd_rotate(body->pose.rotation, ND_UP);
        nd_vec3 arm = nd_add_scaled(arm_of(body, thruster), up, -thruster->gap);
        nd_apply_force_at(scene, thruster->ground, nd_negate(force),
                          nd_add(nd_displacement(ground->pose.position, body->pose.position), arm),
                          false);
    }
}

// Applies the force of a thruster that has no driver.
static void apply_engine(nd_scene *scene, const nd_thruster_store *store,
                         nd_thruster_record *thruster) {
    specific_load load = {0};
    fire(scene, store, thruster, &load);
    if (thruster->force > 0) {
        apply_load(scene, thruster->body, load, ND_ZERO,
                   nd_thrust_rotation(scene, &scene->bodies.items[thruster->body]));
    }
}

// Applies the forces of a rig's thrusters, magnet and stabiliser.
static void apply_rig(nd_scene *scene, nd_thruster_store *store, const nd_hover_job *job) {
    specific_load load = {.force = job->acceleration.linear};
    for (uint32_t i = job->rig->first_thruster; i != ND_NONE; i = store->thrusters.items[i].next) {
        fire(scene, store, &store->thrusters.items[i], &load);
    }
    apply_load(scene, job->rig->body, load, job->acceleration.angular, job->rotation);
    if (job->rig->settings.push_ground) {
        push_ground(scene, store, job);
    }
}

// Applies the forces of a flight controller's thrusters, and reports their sum.
static void apply_flight(nd_scene *scene, nd_thruster_store *store, nd_flight_record *flight) {
    const nd_rigid_body *body = &scene->bodies.items[flight->header.body];
    specific_load load = {0};
    for (uint32_t i = flight->first_thruster; i != ND_NONE; i = store->thrusters.items[i].next) {
        fire(scene, store, &store->thrusters.items[i], &load);
    }
    flight->state.force = nd_scale(load.force, body->mass);
    flight->state.torque = nd_scale(load.torque, body->mass);
    if (!nd_is_zero(load.force) || !nd_is_zero(load.torque)) {
        apply_load(scene, flight->header.body, load, ND_ZERO, nd_thrust_rotation(scene, body));
    }
}

bool nd_apply_thrust(nd_tick tick, nd_thruster_store *store) {
    nd_thruster_scratch *scratch = &store->scratch;
    nd_scene *scene = tick.scene;
    if (store->totals.thrusters + store->totals.rigs + store->flights.used == 0 ||
        store->totals.next_tick > scene->totals.tick) {
        return true;
    }
    if (!list_jobs(store) || !list_flight_jobs(store) || !nd_refit_dirty_bodies(tick)) {
        return false;
    }
    store->totals.next_tick = scene->totals.tick + 1;
    driver_loop loop = {scene, store};
    nd_pool_run(tick.work->pool, scratch->jobs.count, DRIVER_GRAIN, run_rigs, &loop);
    nd_pool_run(tick.work->pool, scratch->flight_jobs.count, DRIVER_GRAIN, run_flights, &loop);
    for (uint32_t i = 0; i < store->thrusters.count; i++) {
        nd_thruster_record *thruster = &store->thrusters.items[i];
        if (thruster->generation != 0 && nd_same_driver(thruster->driver, ND_NO_DRIVER)) {
            apply_engine(scene, store, thruster);
        }
    }
    for (uint32_t i = 0; i < scratch->jobs.count; i++) {
        apply_rig(scene, store, &scratch->jobs.items[i]);
    }
    for (uint32_t i = 0; i < scratch->flight_jobs.count; i++) {
        apply_flight(scene, store, scratch->flight_jobs.items[i].flight);
    }
    return true;
}
