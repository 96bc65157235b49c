// Finds how fast each contact should open after its impact, and then makes it do so.
//
// The substeps treat every impact as inelastic, which keeps bodies on or behind the paths along
// which their contacts were found. But they also spread a blow over all the bodies that it reaches,
// where an elastic blow passes from each body to the next, as in Newton's cradle. So the impacts
// are replayed on a copy of the velocities with which the tick began, in waves: the contacts that
// are closing bounce together by Newton's law, which sets others closing, until none is. The speeds
// at which the replay leaves them are then imposed on the real velocities, with friction.
#include "restitution.h"

#include "bounce_limit.h"

// Impacts slower than this, in m/s, do not bounce. It is more than gravity adds in a 30 Hz tick.
#define MIN_BOUNCE_SPEED 0.5f
// A point counts as touching if its gap is within this of its manifold's smallest, in metres.
#define TOUCHING_GAP 5e-4f
// A solve stops once a sweep changes no point's speed by more than this, in m/s.
#define SPEED_TOLERANCE 1e-4f
// Limits on the Gauss-Seidel sweeps in a solve, and on the waves in a replay.
#define MAX_SWEEPS 24
#define MAX_WAVES 64

typedef struct impact_solver {
    nd_scene *scene;
    const nd_contact_job *job;
    nd_impact_arrays *arrays;
    bool replaying; // Whether impulses act on the replay's velocities, and not on the real ones.
    bool stopping;  // Whether the points are only kept from closing, and do not bounce yet.
    bool with_friction;
} impact_solver;

bool nd_reserve_impacts(nd_impact_arrays *arrays, const nd_scene *scene, uint32_t awake) {
    if (scene->totals.bouncy == 0) {
        return true;
    }
    return nd_clear_and_resize(&arrays->impacts, awake) &&
           nd_clear_and_resize(&arrays->by_manifold, scene->manifolds.count) &&
           nd_clear_and_resize(&arrays->wave, awake) &&
           nd_clear_and_resize(&arrays->next_wave, awake);
}

void nd_free_impacts(nd_impact_arrays *arrays) {
    nd_free(&arrays->impacts);
    nd_free(&arrays->by_manifold);
    nd_free(&arrays->wave);
    nd_free(&arrays->next_wave);
}

static nd_spatial_vector *velocity_of(const impact_solver *solver, uint32_t slot) {
    return solver->replaying ? &solver->job->integration[slot].free_velocity
                             : &solver->job->velocities[slot];
}

// Multiplies two bodies' velocities or displacements by a point's Jacobian.
static float along_normal(const nd_impact *impact, const nd_impact_point *point,
                          const nd_spatial_vector *a, const nd_spatial_vector *b) {
    return nd_dot(impact->normal, nd_sub(b->linear, a->linear)) +
           (nd_dot(point->angular_b, b->angular) - nd_dot(point->angular_a, a->angular));
}

static float speed_of(const impact_solver *solver, const nd_impact *impact,
                      const nd_impact_point *point) {
    return along_normal(impact, point, velocity_of(solver, impact->slot_a),
                        velocity_of(solver, impact->slot_b)) -
           (solver->replaying ? point->speed_gained : 0);
}

// B gets `linear` and `angular_b` times `size`, and A the opposite of `linear` and `angular_a`.
static void push_bodies(const impact_solver *solver, const nd_impact *impact, nd_vec3 linear,
                        const nd_vec3 angular[2], float size) {
    for (int side = 0; side < 2; side++) {
        uint32_t slot = side ? impact->slot_b : impact->slot_a;
        nd_spatial_vector *velocity = velocity_of(solver, slot),
                          change =
                              nd_velocity_change(&solver->job->masses[slot], linear, angular[side]);
        velocity->linear = nd_add_scaled(velocity->linear, change.linear, side ? size : -size);
        velocity->angular = nd_add_scaled(velocity->angular, change.angular, side ? size : -size);
    }
}

static void apply_impulse(const impact_solver *solver, const nd_impact *impact,
                          nd_impact_point *point, float impulse) {
    point->impulse += impulse;
    push_bodies(solver, impact, impact->normal, (nd_vec3[]){point->angular_a, point->angular_b},
                impulse);
}

static float total_impulse(const nd_impact *impact) {
    float total = 0;
    for (int i = 0; i < impact->count; i++) {
        total += impact->points[i].impulse;
    }
    return total;
}

// Returns how fast a point's two surfaces start to move apart along `direction`, for a unit impulse
// along it. `arms` lead to the point from the centres of A and B.
static float response_along(const nd_contact_job *job, const nd_impact *impact,
                            const nd_vec3 arms[2], nd_vec3 direction) {
    float response = 0;
    for (int side = 0; side < 2; side++) {
        nd_vec3 angular = nd_cross(arms[side], direction);
        nd_spatial_vector change = nd_velocity_change(
            &job->masses[side ? impact->slot_b : impact->slot_a], direction, angular);
        response += nd_dot(direction, change.linear) + nd_dot(angular, change.angular);
    }
    return response;
}

// Opposes the sliding at point `i`, within Coulomb's limit. Returns about how much that changed the
// sliding speed.
static float solve_friction(const impact_solver *solver, nd_impact *impact, int i) {
    const nd_manifold *manifold = &solver->scene->manifolds.items[impact->manifold];
    nd_impact_point *point = &impact->points[i];
    if (point->impulse == 0 && nd_is_zero(point->friction_impulse)) {
        return 0;
    }
    const nd_vec3 arms[2] = {nd_add(manifold->points[i].position, manifold->offset),
                             manifold->points[i].position};
    const nd_spatial_vector *a = velocity_of(solver, impact->slot_a),
                            *b = velocity_of(solver, impact->slot_b);
    nd_vec3 slip = nd_project_on_plane(
        nd_add(nd_sub(b->linear, a->linear),
               nd_sub(nd_cross(b->angular, arms[1]), nd_cross(a->angular, arms[0]))),
        impact->normal);
    if (manifold->on_conveyor) {
        slip = nd_sub(slip, solver->scene->manifold_surfaces.items[impact->manifold].slip);
    }
    // The sum of the responses along two tangents is at least that along any one, so a step that is
    // divided by it never overshoots.
    nd_vec3 tangent = nd_perpendicular(impact->normal);
    float response = 1e-20f + response_along(solver->job, impact, arms, tangent) +
                     response_along(solver->job, impact, arms, nd_cross(impact->normal, tangent));
    nd_vec3 total = nd_limit_length(nd_add_scaled(point->friction_impulse, slip, -1 / response),
                                    manifold->friction * point->impulse),
            change = nd_sub(total, point->friction_impulse);
    point->friction_impulse = total;
    push_bodies(solver, impact, change,
                (nd_vec3[]){nd_cross(arms[0], change), nd_cross(arms[1], change)}, 1);
    return nd_length(change) * response;
}

// Brings an impact's active points up to their targets. Returns the largest change in a speed.
static float solve_impact(const impact_solver *solver, nd_impact *impact) {
    float largest = 0;
    for (int i = 0; i < impact->count; i++) {
        nd_impact_point *point = &impact->points[i];
        float target = solver->stopping ? nd_min(point->target, 0) : point->target;
        float change = point->active ? point->mass * (target - speed_of(solver, impact, point)) : 0;
        if (solver->with_friction) {
            change = nd_min(change, nd_max(impact->max_impulse - total_impulse(impact), 0));
        }
        change = nd_max(change, -point->impulse);
        if (change != 0) {
            apply_impulse(solver, impact, point, change);
            largest = nd_max(largest, fabsf(change) / point->mass);
        }
    }
    for (int i = 0; solver->with_friction && i < impact->count; i++) {
        largest = nd_max(largest, solve_friction(solver, impact, i));
    }
    return largest;
}

// Solves the impacts in `wave` together, by projected Gauss-Seidel.
static void solve_wave(const impact_solver *solver) {
    const nd_impact_arrays *arrays = solver->arrays;
    float largest = FLT_MAX;
    for (int sweep = 0; sweep < MAX_SWEEPS && largest > SPEED_TOLERANCE; sweep++) {
        largest = 0;
        for (uint32_t i = 0; i < arrays->wave.count; i++) {
            largest = nd_max(largest,
                             solve_impact(solver, &arrays->impacts.items[arrays->wave.items[i]]));
        }
    }
}

// Returns a point's effective mass, or 0 if axis locks leave it almost unable to move.
static float effective_mass(const nd_contact_job *job, const nd_impact *impact,
                            const nd_impact_point *point) {
    const nd_inverse_mass *mass_a = &job->masses[impact->slot_a],
                          *mass_b = &job->masses[impact->slot_b];
    nd_spatial_vector a = nd_velocity_change(mass_a, nd_negate(impact->normal),
                                             nd_negate(point->angular_a)),
                      b = nd_velocity_change(mass_b, impact->normal, point->angular_b);
    float response = along_normal(impact, point, &a, &b);
    return response > ND_MIN_RESPONSE * (mass_a->mass + mass_b->mass) ? 1 / response : 0;
}

// Returns the acceleration with which gravity and forces close a manifold's gaps. If A, the larger
// body, has another contact or a joint, that is taken to hold it up.
static float closing_acceleration(const impact_solver *solver, const nd_manifold *manifold,
                                  const nd_impact *impact) {
    const nd_rigid_body *a = &solver->scene->bodies.items[manifold->a];
    const nd_integration_terms *terms = solver->job->integration;
    bool held =
        !nd_is_dynamic(a) || (a->colors & (a->colors - 1)) != 0 || a->first_joint != ND_NONE;
    return solver->job->inverse_substep *
           nd_dot(impact->normal, nd_sub(held ? ND_ZERO : terms[impact->slot_a].linear_increment,
                                         terms[impact->slot_b].linear_increment));
}

// Returns a manifold's bodies and Jacobians, as an impact with nothing else filled in.
static nd_impact describe(const impact_solver *solver, uint32_t index) {
    const nd_manifold *manifold = &solver->scene->manifolds.items[index];
    nd_impact impact = {index, nd_slot_a(solver->job, manifold), solver->job->slots[manifold->b],
                        nd_group_points(solver->scene->groups.items[index]),
                        .normal = manifold->normal};
    for (int i = 0; i < impact.count; i++) {
        nd_vec3 arm = manifold->points[i].position;
        impact.points[i].angular_a = nd_cross(nd_add(arm, manifold->offset), impact.normal);
        impact.points[i].angular_b = nd_cross(arm, impact.normal);
    }
    return impact;
}

// Adds a record for a manifold, and returns it.
static nd_impact *add_impact(const impact_solver *solver, uint32_t index) {
    nd_impact_arrays *arrays = solver->arrays;
    const nd_manifold *manifold = &solver->scene->manifolds.items[index];
    if (arrays->impacts.count == 0) {
        memset(arrays->by_manifold.items, 0xff, nd_bytes(&arrays->by_manifold));
    }
    arrays->by_manifold.items[index] = arrays->impacts.count;
    nd_impact *impact = &arrays->impacts.items[arrays->impacts.count++];
    *impact = describe(solver, index);
    float nearest = FLT_MAX;
    for (int i = 0; i < impact->count; i++) {
        nearest = nd_min(nearest, manifold->points[i].gap);
    }
    for (int i = 0; i < impact->count; i++) {
        nd_impact_point *point = &impact->points[i];
        point->mass = effective_mass(solver->job, impact, point);
        point->gap = nd_max(manifold->points[i].gap, 0);
        point->touching =
            manifold->impulses[i] > 0 || point->gap < nd_max(nearest, 0) + TOUCHING_GAP;
    }
    return impact;
}

// Whether a point is closing fast enough to bounce.
static bool is_closing(const impact_solver *solver, const nd_impact *impact,
                       const nd_impact_point *point) {
    return speed_of(solver, impact, point) < -MIN_BOUNCE_SPEED;
}

static void queue_if_closing(const impact_solver *solver, nd_impact *impact) {
    if (solver->scene->manifolds.items[impact->manifold].restitution == 0) {
        return;
    }
    for (int i = 0; i < impact->count && !impact->queued; i++) {
        const nd_impact_point *point = &impact->points[i];
        if (point->touching && point->mass > 0 && is_closing(solver, impact, point)) {
            impact->queued = true;
            nd_push(&solver->arrays->next_wave,
                    solver->arrays->by_manifold.items[impact->manifold]);
        }
    }
}

// Marks the points that were touching when the first of them hit, from their gaps as the tick
// began. The substeps' friction may since have tipped a body that landed flat.
static void mark_first_touch(const impact_solver *solver, nd_impact *impact,
                             const float *first_gaps) {
    float closing[ND_MAX_PATCH_POINTS], time = FLT_MAX;
    for (int i = 0; i < impact->count; i++) {
        closing[i] = -speed_of(solver, impact, &impact->points[i]);
        time = closing[i] > 0 ? nd_min(time, nd_max(first_gaps[i], 0) / closing[i]) : time;
    }
    for (int i = 0; i < impact->count; i++) {
        impact->points[i].touching |=
            closing[i] > 0 && first_gaps[i] - closing[i] * time < TOUCHING_GAP;
    }
}

// Starts the replay with a manifold, if it was closing when the tick began.
//
// The speed of impact v follows from the closing speed u and the acceleration a over the gap s:
// v^2 = u^2 + 2 a s. Semi-implicit Euler keeps the velocity of half a substep before the position,
// so u is that much later than the stored velocity.
static void add_first_impact(const impact_solver *solver, uint32_t index) {
    const nd_manifold *manifold = &solver->scene->manifolds.items[index];
    const nd_spatial_vector *displacements = solver->job->displacements;
    nd_impact trial = describe(solver, index), *impact = NULL;
    float first_gaps[ND_MAX_PATCH_POINTS] = {0};
    for (int i = 0; i < trial.count; i++) {
        first_gaps[i] = manifold->points[i].gap - along_normal(&trial, &trial.points[i],
                                                               &displacements[trial.slot_a],
                                                               &displacements[trial.slot_b]);
        if (!is_closing(solver, &trial, &trial.points[i])) {
            continue;
        }
        impact = impact ? impact : add_impact(solver, index);
        impact->acceleration = closing_acceleration(solver, manifold, impact);
        nd_impact_point *point = &impact->points[i];
        float stored = -speed_of(solver, impact, point),
              u = stored + impact->acceleration * solver->scene->substep / 2;
        point->speed_gained =
            sqrtf(nd_max(u * u + 2 * impact->acceleration * nd_max(first_gaps[i], 0), 0)) - stored;
    }
    if (impact) {
        mark_first_touch(solver, impact, first_gaps);
        queue_if_closing(solver, impact);
    }
}

// Looks for the next impacts among the manifolds of a body that have had an impulse in this tick.
static void spread_from(const impact_solver *solver, uint32_t body) {
    const nd_scene *scene = solver->scene;
    nd_impact_arrays *arrays = solver->arrays;
    if (!nd_is_dynamic(&scene->bodies.items[body])) {
        return;
    }
    for (uint32_t link = scene->bodies.items[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
             i = scene->manifolds.items[i].next) {
            uint32_t known = arrays->by_manifold.items[i];
            if (nd_bitset_has(&scene->awake_manifolds, i) && solver->job->total_impulses[i] > 0) {
                queue_if_closing(solver, known == ND_NONE ? add_impact(solver, i)
                                                          : &arrays->impacts.items[known]);
            }
        }
    }
}

// Bounces the impacts in `next_wave`, and refills it with those that this sets closing.
static void replay_wave(const impact_solver *solver) {
    nd_impact_arrays *arrays = solver->arrays;
    const nd_manifold *manifolds = solver->scene->manifolds.items;
    nd_copy(&arrays->wave, &arrays->next_wave);
    arrays->next_wave.count = 0;
    for (uint32_t i = 0; i < arrays->wave.count; i++) {
        nd_impact *impact = &arrays->impacts.items[arrays->wave.items[i]];
        impact->queued = false;
        for (int k = 0; k < impact->count; k++) {
            nd_impact_point *point = &impact->points[k];
            point->active = point->touching && is_closing(solver, impact, point);
            point->target =
                -manifolds[impact->manifold].restitution * speed_of(solver, impact, point);
            point->impulse = 0;
        }
    }
    solve_wave(solver);
    for (uint32_t i = 0; i < arrays->wave.count; i++) {
        nd_impact *impact = &arrays->impacts.items[arrays->wave.items[i]];
        for (int k = 0; k < impact->count; k++) {
            impact->points[k].replay_impulse += impact->points[k].impulse;
        }
        spread_from(solver, manifolds[impact->manifold].a);
        spread_from(solver, manifolds[impact->manifold].b);
    }
}

// Sets an impact's targets from the finished replay. A point that did not bounce must only not
// close. One that did gets the speed that it would have on rising to its present gap, as of half a
// substep earlier: the reverse of what add_first_impact does.
static void set_final_targets(const impact_solver *solver, nd_impact *impact) {
    for (int i = 0; i < impact->count; i++) {
        nd_impact_point *point = &impact->points[i];
        float speed = point->replay_impulse > 0 ? speed_of(solver, impact, point) : 0,
              squared = speed * speed - 2 * impact->acceleration * point->gap;
        point->target = speed > SPEED_TOLERANCE && squared > 0
                            ? sqrtf(squared) + impact->acceleration * solver->scene->substep / 2
                            : (point->touching ? 0 : -point->gap * solver->job->inverse_substep);
        point->active = true;
        point->impulse = 0;
    }
}

// Starts the final solve from what the replay's impulses exceed the substeps' by. That is exact for
// a row of free bodies, along which Gauss-Seidel would converge slowly. The substeps' impulses are
// forgotten, or the next tick would warm-start with another blow.
static void apply_first_guess(const impact_solver *solver, nd_impact *impact) {
    float total = 0;
    for (int i = 0; i < impact->count; i++) {
        total += impact->points[i].replay_impulse;
    }
    float missing = nd_max(total - solver->job->total_impulses[impact->manifold], 0);
    nd_manifold *manifold = &solver->scene->manifolds.items[impact->manifold];
    for (int i = 0; i < impact->count && total > 0; i++) {
        apply_impulse(solver, impact, &impact->points[i],
                      missing * (impact->points[i].replay_impulse / total));
        manifold->impulses[i] = manifold->twist_impulse = 0;
        manifold->friction_impulse = ND_ZERO;
    }
}

// Adds the impulses of a finished solve to the manifolds' totals, and clears them for the next.
static void collect_impulses(const impact_solver *solver) {
    for (uint32_t i = 0; i < solver->arrays->impacts.count; i++) {
        nd_impact *impact = &solver->arrays->impacts.items[i];
        solver->job->total_impulses[impact->manifold] += total_impulse(impact);
        for (int k = 0; k < impact->count; k++) {
            impact->points[k].impulse = 0;
            impact->points[k].friction_impulse = ND_ZERO;
        }
    }
}

// Brings the real velocities to the final targets, with friction throughout.
//
// The substeps may have done any part of stopping an impact, so that is finished first. Friction
// off the centre of mass can hinder the bounce that follows, and to reach the target regardless
// would add energy (Kane's paradox). So a bounce gets no more impulse than it needs with no
// friction.
static void impose_targets(impact_solver solver) {
    nd_impact *impacts = solver.arrays->impacts.items;
    uint32_t count = solver.arrays->impacts.count;
    bool any_friction = false;
    for (uint32_t i = 0; i < count; i++) {
        any_friction |= solver.scene->manifolds.items[impacts[i].manifold].friction > 0;
        impacts[i].max_impulse = FLT_MAX;
    }
    solver.stopping = true;
    solver.with_friction = any_friction;
    solve_wave(&solver);
    collect_impulses(&solver);
    for (uint32_t i = 0; i < count; i++) {
        impacts[i].stopped[0] = solver.job->velocities[impacts[i].slot_a];
        impacts[i].stopped[1] = solver.job->velocities[impacts[i].slot_b];
    }
    solver.stopping = solver.with_friction = false;
    for (uint32_t i = 0; i < count; i++) {
        apply_first_guess(&solver, &impacts[i]);
    }
    solve_wave(&solver);
    if (any_friction) {
        for (uint32_t i = 0; i < count; i++) {
            impacts[i].max_impulse = total_impulse(&impacts[i]);
        }
        solver.with_friction = true;
        solve_wave(&solver);
    }
    collect_impulses(&solver);
}

void nd_apply_restitution(nd_scene *scene, const nd_contact_job *job,
                          const nd_gyro_state *gyro_states, nd_impact_arrays *arrays,
                          const uint32_t *manifolds, uint32_t count) {
    impact_solver solver = {scene, job, arrays, .replaying = true};
    arrays->impacts.count = arrays->next_wave.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (job->total_impulses[manifolds[i]] > 0 &&
            scene->manifolds.items[manifolds[i]].restitution > 0) {
            add_first_impact(&solver, manifolds[i]);
        }
    }
    for (int wave = 0; wave < MAX_WAVES && arrays->next_wave.count > 0; wave++) {
        replay_wave(&solver);
    }
    nd_impact *impacts = arrays->impacts.items;
    arrays->wave.count = 0;
    for (uint32_t i = 0; i < arrays->impacts.count; i++) {
        set_final_targets(&solver, &impacts[i]);
        nd_push(&arrays->wave, i);
    }
    solver.replaying = false;
    impose_targets(solver);
    nd_limit_bounces(scene, job, gyro_states, arrays);
}
