// Solves the wings of each awake body in parallel, and then applies the results in order.
#include "wing_step.h"

#include "air_response.h"
#include "airfoil.h"
#include "integrate.h"
#include "rigid_body.h"

// Bodies in each block of the parallel loop.
#define BODY_GRAIN 16
// A locked axis keeps this fraction of its mobility, which leaves the matrix positive definite.
#define LOCKED_MOBILITY 1e-5f
// A body tumbles if it turns by more than this many radians in a tick.
#define TUMBLE_TURN 0.1f

static nd_wing_record *next_wing(const nd_wing_store *store, const nd_wing_record *wing) {
    return wing->header.next == ND_NONE ? NULL : nd_wing_at(store, wing->header.next);
}

static bool list_jobs(const nd_scene *scene, nd_wing_store *store) {
    store->jobs.count = store->panels.count = 0;
    if (!nd_reserve(&store->jobs, store->wings.used) ||
        !nd_reserve(&store->panels, 2 * (size_t)store->wings.used)) {
        return false;
    }
    for (uint32_t i = 0; i < store->wings.count; i++) {
        nd_wing_record *wing = nd_wing_at(store, i);
        uint32_t body = wing->header.body;
        if (nd_first_component(&store->wings, body) == i && nd_bitset_has(&scene->awake, body)) {
            nd_push(&store->jobs,
                    ((nd_wing_job){wing, .panels = &store->panels.items[store->panels.count]}));
            for (; wing; wing = next_wing(store, wing)) {
                store->panels.count += 2;
            }
        }
    }
    return true;
}

// Returns a mobility that is given in world axes, with locks, in the frame of `rotation`.
static nd_sym3 locked_mobility(nd_sym3 locked, nd_sym3 unlocked, nd_quat rotation) {
    nd_sym3 a = nd_sym_rotate(&locked, nd_quat_inverse(rotation)),
            b = nd_sym_scale(unlocked, LOCKED_MOBILITY);
    return (nd_sym3){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

static void set_mobility(nd_air_problem *problem, const nd_rigid_body *body, nd_quat frame) {
    problem->linear_mobility = (nd_sym3){.xx = 1, .yy = 1, .zz = 1};
    problem->angular_mobility = nd_inertia_of(body)->inverse;
    if (body->settings.lock_position != 0) {
        nd_vec3 axes = nd_zero_locked_axes(nd_splat(1), body->settings.lock_position);
        problem->linear_mobility = locked_mobility(
            (nd_sym3){.xx = axes.x, .yy = axes.y, .zz = axes.z}, problem->linear_mobility, frame);
    }
    if (body->settings.lock_rotation != 0) {
        problem->angular_mobility =
            locked_mobility(nd_specific_inverse_inertia(body), problem->angular_mobility, frame);
    }
}

// Returns the linear acceleration that gravity and the forces so far give a body.
static nd_vec3 known_acceleration(const nd_rigid_body *body) {
    return nd_zero_locked_axes(
        nd_add_scaled(body->acceleration.linear, body->gravity, body->settings.gravity_scale),
        body->settings.lock_position);
}

static void report(nd_wing_state *state, const nd_wing_panel panels[2], nd_quat frame) {
    const nd_wing_panel *left = &panels[0], *right = &panels[1];
    nd_vec3 force = nd_limit_length(nd_add(left->force, right->force), ND_MAX_SPECIFIC_FORCE),
            velocity = nd_lerp(left->velocity, right->velocity, 0.5f),
            lift_axis = nd_add(left->axes[ND_LIFT_AXIS], right->axes[ND_LIFT_AXIS]);
    state->force = nd_rotate(frame, force);
    state->lift = nd_dot(force, nd_normalize_or(lift_axis, ND_ZERO));
    state->drag = -nd_dot(force, nd_normalize_or(velocity, ND_ZERO));
    state->airspeed = nd_length(velocity);
    state->angle_of_attack = nd_wrap_angle(
        left->angle_of_attack + nd_wrap_angle(right->angle_of_attack - left->angle_of_attack) / 2);
    state->stall = left->separation;
}

static bool is_tumbling(const nd_scene *scene, nd_vec3 spin) {
    return nd_length(spin) * scene->dt > TUMBLE_TURN;
}

// Turns a change of velocity, in the body's frame, into a job's results. An angular acceleration
// keeps its direction in the world, so it would meet other axes of a tumbling body than it was
// meant for, and could add energy. That body's spin is changed at once.
static void set_results(nd_wing_job *job, const nd_scene *scene, const nd_rigid_body *body,
                        nd_quat frame, nd_velocity change) {
    nd_vec3 spin = body->velocity.angular,
            at_start = nd_rotate(body->pose.rotation, change.angular);
    job->acceleration.linear = nd_scale(nd_rotate(frame, change.linear), 1 / scene->dt);
    if (is_tumbling(scene, spin) || is_tumbling(scene, nd_add(spin, at_start))) {
        job->spin_change = at_start;
    } else {
        // The solver itself turns the angular velocity of a slow body with that body.
        bool fast = nd_length(spin) * scene->dt > ND_FAST_ROTATION;
        job->acceleration.angular =
            nd_scale(fast ? nd_rotate(frame, change.angular) : at_start, 1 / scene->dt);
    }
}

// The forces are found and applied at the rotation that the body has half-way through the tick.
// Lift is then perpendicular to the tick's mean velocity, and does no work in a turn.
static void run_job(const nd_scene *scene, const nd_wing_store *store, nd_wing_job *job) {
    const nd_rigid_body *body = &scene->bodies.items[job->first_wing->header.body];
    nd_quat start = body->pose.rotation, frame = nd_extrapolate_pose(body, scene->dt / 2).rotation;
    nd_air_problem problem = {
        .panels = job->panels,
        .dt = scene->dt,
        .turn_time = is_tumbling(scene, body->velocity.angular) ? scene->dt
                                                                : (scene->dt + scene->substep) / 2,
        .inverse_mass = body->inverse_mass,
        .motion = {nd_unrotate(frame, nd_sub(body->velocity.linear, store->air.wind)),
                   nd_unrotate(start, body->velocity.angular)},
        .applied = {nd_unrotate(frame, nd_scale(known_acceleration(body), scene->dt)),
                    nd_unrotate(start, nd_scale(body->acceleration.angular, scene->dt))},
        .reaction = job->first_wing->reaction,
        .jointed = body->first_joint != ND_NONE,
    };
    for (const nd_wing_record *wing = job->first_wing; wing; wing = next_wing(store, wing)) {
        nd_make_panels(&job->panels[problem.panel_count], &wing->settings, body->local_center,
                       problem.motion, store->air.density);
        problem.panel_count += 2;
    }
    if (nd_is_dynamic(body)) {
        set_mobility(&problem, body, frame);
        set_results(job, scene, body, frame, nd_solve_air_response(&problem));
    }
    const nd_wing_panel *panels = job->panels;
    for (nd_wing_record *wing = job->first_wing; wing; wing = next_wing(store, wing), panels += 2) {
        report(&wing->state, panels, frame);
    }
}

typedef struct wing_loop {
    const nd_scene *scene;
    const nd_wing_store *store;
} wing_loop;

static void run_block(void *context, nd_block block) {
    const wing_loop *loop = context;
    for (uint32_t i = block.begin; i < block.end; i++) {
        run_job(loop->scene, loop->store, &loop->store->jobs.items[i]);
    }
}

static void apply_job(nd_scene *scene, const nd_wing_job *job) {
    nd_wing_record *wing = job->first_wing;
    nd_rigid_body *body = &scene->bodies.items[wing->header.body];
    float rest_time = body->rest_time; // A parked plane may sleep, even in a wind.
    nd_accelerate(scene, wing->header.body, job->acceleration, false);
    nd_accelerate(scene, wing->header.body, (nd_velocity){.angular = job->spin_change}, true);
    body->rest_time = rest_time;
    nd_vec3 spin = nd_add_scaled(body->velocity.angular, body->acceleration.angular, scene->dt);
    wing->free_velocity =
        (nd_velocity){nd_add_scaled(body->velocity.linear, known_acceleration(body), scene->dt),
                      nd_unrotate(body->pose.rotation, spin)};
    wing->has_free_velocity = nd_is_dynamic(body);
}

bool nd_apply_wings(nd_tick tick, nd_wing_store *store) {
    if (store->wings.used == 0 || store->next_tick > tick.scene->totals.tick) {
        return true;
    }
    if (!list_jobs(tick.scene, store)) {
        return false;
    }
    store->next_tick = tick.scene->totals.tick + 1;
    nd_pool_run(tick.work->pool, store->jobs.count, BODY_GRAIN, run_block,
                &(wing_loop){tick.scene, store});
    for (uint32_t i = 0; i < store->jobs.count; i++) {
        apply_job(tick.scene, &store->jobs.items[i]);
    }
    return true;
}

void nd_measure_wing_reactions(const nd_scene *scene, nd_wing_store *store) {
    for (uint32_t i = 0; i < store->wings.count; i++) {
        nd_wing_record *wing = nd_wing_at(store, i);
        if (wing->header.generation == 0 || !wing->has_free_velocity) {
            continue;
        }
        const nd_rigid_body *body = &scene->bodies.items[wing->header.body];
        nd_quat frame = nd_extrapolate_pose(body, -scene->dt / 2).rotation;
        wing->reaction = (nd_velocity){
            nd_unrotate(frame, nd_sub(body->velocity.linear, wing->free_velocity.linear)),
            nd_sub(nd_unrotate(body->pose.rotation, body->velocity.angular),
                   wing->free_velocity.angular)};
        wing->has_free_velocity = false;
    }
}
