// Balances the energy of two bodies over a tick, and scales their bounce back to fit.
//
// Newton's law of restitution sets speeds, and says nothing of energy. It can add some when several
// points of a body hit one after another, because they absorb less than if they had hit together.
#include "bounce_limit.h"

// The fraction of the bodies' energy that is put down to rounding.
#define ENERGY_ROUNDING 1e-5

// With the fraction s of the bounce, the bodies gain constant + linear s + quadratic s^2 joules.
typedef struct energy_gain {
    double constant, linear, quadratic;
} energy_gain;

// Whether a body has no joint, and has had no impulse but between the slots of `manifold`. All
// bodies at rest share a slot, so a floor and a wall count as one.
static bool is_isolated(const nd_scene *scene, const nd_contact_job *job,
                        const nd_manifold *manifold, uint32_t body) {
    const nd_rigid_body *record = &scene->bodies.items[body];
    for (uint32_t link = record->first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
             i = scene->manifolds.items[i].next) {
            const nd_manifold *other = &scene->manifolds.items[i];
            if (nd_bitset_has(&scene->awake_manifolds, i) && job->total_impulses[i] > 0 &&
                (other->b != manifold->b || nd_slot_a(job, other) != nd_slot_a(job, manifold))) {
                return false;
            }
        }
    }
    return record->first_joint == ND_NONE;
}

static nd_spatial_vector difference(nd_spatial_vector a, nd_spatial_vector b) {
    return (nd_spatial_vector){nd_sub(a.linear, b.linear), nd_sub(a.angular, b.angular)};
}

// Returns u . M v, where M is the mass and inertia of a body that has the given rotation. For
// u = v, that is twice the kinetic energy.
static double mass_product(const nd_rigid_body *body, nd_quat rotation, nd_spatial_vector u,
                           nd_spatial_vector v) {
    nd_vec3 momentum =
        nd_sym_apply(&body->settings.shape->inertia, nd_unrotate(rotation, v.angular));
    return body->mass * ((double)nd_dot(u.linear, v.linear) +
                         nd_dot(nd_unrotate(rotation, u.angular), momentum));
}

// Returns the velocity that energy is measured against: that of the bodies' common centre of mass,
// or that of A at B's centre if A is not dynamic. The contact does no work in that frame.
static nd_spatial_vector frame_velocity(const nd_scene *scene, const nd_contact_job *job,
                                        const nd_manifold *manifold) {
    nd_spatial_vector a = job->velocities[nd_slot_a(job, manifold)];
    float mass_a = scene->bodies.items[manifold->a].mass,
          mass_b = scene->bodies.items[manifold->b].mass;
    if (mass_a == 0) {
        a.linear = nd_add(a.linear, nd_cross(a.angular, manifold->offset));
        return a;
    }
    // A body that is locked along an axis is held by the world, so the frame is still along it.
    nd_vec3 center = nd_lerp(a.linear, job->velocities[job->slots[manifold->b]].linear,
                             mass_b / (mass_a + mass_b));
    return (nd_spatial_vector){
        .linear = nd_zero_locked_axes(center,
                                      scene->bodies.items[manifold->a].settings.lock_position |
                                          scene->bodies.items[manifold->b].settings.lock_position)};
}

// Adds one body's gain: its change of kinetic energy, less the work of gravity and forces.
static void add_gain(const nd_scene *scene, const nd_contact_job *job, uint32_t index,
                     const nd_gyro_state *gyro, nd_spatial_vector frame, nd_spatial_vector stopped,
                     energy_gain *gain) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    uint32_t slot = job->slots[index];
    nd_quat first = body->pose.rotation, last = gyro->shape ? gyro->rotation : first;
    nd_spatial_vector start = difference(
                          (nd_spatial_vector){body->velocity.linear, body->velocity.angular},
                          frame),
                      before = difference(stopped, frame),
                      bounce = difference(job->velocities[slot], stopped),
                      increment = {job->integration[slot].linear_increment,
                                   job->integration[slot].angular_increment},
                      travel = difference(job->displacements[slot],
                                          (nd_spatial_vector){nd_scale(frame.linear, scene->dt),
                                                              nd_scale(frame.angular, scene->dt)});
    // Semi-implicit Euler keeps the velocity of half a substep before the position. Reversing it
    // therefore seems to gain the work of one substep, which is allowed for.
    double work =
        mass_product(body, first, increment, travel) * job->inverse_substep +
        fabs(mass_product(body, first, increment, difference(job->velocities[slot], frame)));
    gain->constant += mass_product(body, last, before, before) / 2 - work -
                      mass_product(body, first, start, start) / 2 * (1 + ENERGY_ROUNDING);
    gain->linear += mass_product(body, last, before, bounce);
    gain->quadratic += mass_product(body, last, bounce, bounce) / 2;
}

void nd_limit_bounce(const nd_scene *scene, const nd_contact_job *job,
                     const nd_gyro_state *gyro_states, const nd_manifold *manifold,
                     const nd_spatial_vector stopped[2]) {
    const uint32_t bodies[2] = {manifold->a, manifold->b};
    int first_side = nd_is_dynamic(&scene->bodies.items[manifold->a]) ? 0 : 1;
    nd_spatial_vector frame = frame_velocity(scene, job, manifold);
    energy_gain gain = {0};
    for (int side = first_side; side < 2; side++) {
        if (!is_isolated(scene, job, manifold, bodies[side])) {
            return;
        }
        add_gain(scene, job, bodies[side], &gyro_states[job->slots[bodies[side]]], frame,
                 stopped[side], &gain);
    }
    if (!(gain.constant + gain.linear + gain.quadratic > 0 && gain.quadratic > 0)) {
        return;
    }
    // The larger root of the quadratic, or its minimum if it has no root.
    double discriminant = fmax(gain.linear * gain.linear - 4 * gain.quadratic * gain.constant, 0);
    float fraction =
        (float)fmin(fmax((sqrt(discriminant) - gain.linear) / (2 * gain.quadratic), 0), 1);
    for (int side = first_side; side < 2; side++) {
        nd_spatial_vector *velocity = &job->velocities[job->slots[bodies[side]]];
        velocity->linear = nd_lerp(stopped[side].linear, velocity->linear, fraction);
        velocity->angular = nd_lerp(stopped[side].angular, velocity->angular, fraction);
    }
}
