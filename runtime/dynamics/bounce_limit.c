// Balances the energy of a few colliding bodies over a tick, and scales their bounce back to fit.
//
// Newton's law of restitution sets speeds, and says nothing of energy. It can add some when several
// points of a body hit one after another, because they absorb less than if they had hit together.
#include "bounce_limit.h"

// The fraction of the bodies' energy that is put down to rounding.
#define ENERGY_ROUNDING 1e-5
// A larger group is left alone. The limit bounds the work for each impact.
#define MAX_GROUP 8

// With the fraction s of the bounce, the bodies gain constant + linear s + quadratic s^2 joules.
typedef struct energy_gain {
    double constant, linear, quadratic;
} energy_gain;

// Dynamic bodies that bounced off each other, and the one other thing that they may have hit.
typedef struct bounce_group {
    int count;
    uint32_t bodies[MAX_GROUP];
    nd_spatial_vector stopped[MAX_GROUP]; // Each body's velocity just before the bounce.
    // The body that is not dynamic and its slot, or ND_NONE. All bodies at rest share a slot, so a
    // floor and a wall count as one.
    uint32_t ground, ground_slot;
} bounce_group;

// Adds an impact's bodies to a group. Returns false if they do not fit, or if a joint or a
// conveyor may have supplied energy.
static bool add_impact(const nd_scene *scene, const nd_impact *impact, bounce_group *group) {
    const nd_manifold *manifold = &scene->manifolds.items[impact->manifold];
    if (manifold->on_conveyor) {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        uint32_t body = side ? manifold->b : manifold->a;
        if (!nd_is_dynamic(&scene->bodies.items[body])) {
            if (group->ground != ND_NONE && group->ground_slot != impact->slot_a) {
                return false;
            }
            group->ground = body;
            group->ground_slot = impact->slot_a;
            continue;
        }
        int place = 0;
        while (place < group->count && group->bodies[place] != body) {
            place++;
        }
        if (place == MAX_GROUP || scene->bodies.items[body].first_joint != ND_NONE) {
            return false;
        }
        group->bodies[place] = body;
        group->stopped[place] = impact->stopped[side];
        group->count += place == group->count;
    }
    return true;
}

static bool bounced(const nd_impact *impact) {
    bool any = false;
    for (int i = 0; i < impact->count; i++) {
        any |= impact->points[i].replay_impulse > 0;
    }
    return any;
}

// Whether a manifold belongs to the same two things as an impact.
static bool same_slots(const nd_contact_job *job, const nd_manifold *manifold,
                       const nd_impact *impact) {
    return nd_slot_a(job, manifold) == impact->slot_a && job->slots[manifold->b] == impact->slot_b;
}

// Gathers the group of an impact, by following each manifold that has had an impulse. Returns false
// if anything pushed its bodies but a bounce among them, since that may have supplied energy.
static bool find_group(const nd_scene *scene, const nd_contact_job *job,
                       const nd_impact_arrays *arrays, const nd_impact *first,
                       bounce_group *group) {
    bool closed = bounced(first) && add_impact(scene, first, group);
    for (int k = 0; closed && k < group->count; k++) {
        for (uint32_t link = scene->bodies.items[group->bodies[k]].first_link;
             closed && link != ND_NONE; link = scene->links.items[link].next) {
            for (uint32_t i = scene->pairs.items[link / 2].first_manifold; closed && i != ND_NONE;
                 i = scene->manifolds.items[i].next) {
                if (nd_bitset_has(&scene->awake_manifolds, i) && job->total_impulses[i] > 0 &&
                    !same_slots(job, &scene->manifolds.items[i], first)) {
                    uint32_t known = arrays->by_manifold.items[i];
                    closed = known != ND_NONE && bounced(&arrays->impacts.items[known]) &&
                             add_impact(scene, &arrays->impacts.items[known], group);
                }
            }
        }
    }
    return closed;
}

static nd_spatial_vector difference(nd_spatial_vector a, nd_spatial_vector b) {
    return (nd_spatial_vector){nd_sub(a.linear, b.linear), nd_sub(a.angular, b.angular)};
}

// Returns u . M v, where M is the mass and inertia of a body that has the given rotation. For
// u = v, that is twice the kinetic energy.
static double mass_product(const nd_rigid_body *body, nd_quat rotation, nd_spatial_vector u,
                           nd_spatial_vector v) {
    nd_vec3 momentum = nd_sym_apply(&nd_inertia_of(body)->tensor, nd_unrotate(rotation, v.angular));
    return body->mass * ((double)nd_dot(u.linear, v.linear) +
                         nd_dot(nd_unrotate(rotation, u.angular), momentum));
}

// Returns the velocity that a body's energy is measured against: that of the ground at its centre,
// or else that of the group's centre of mass. The contacts do no work in that frame.
static nd_spatial_vector frame_velocity(const nd_scene *scene, const nd_contact_job *job,
                                        const bounce_group *group, uint32_t body) {
    const nd_rigid_body *bodies = scene->bodies.items;
    if (group->ground != ND_NONE) {
        nd_spatial_vector ground = job->velocities[group->ground_slot];
        nd_vec3 arm =
            nd_displacement(bodies[group->ground].pose.position, bodies[body].pose.position);
        return (nd_spatial_vector){nd_add(ground.linear, nd_cross(ground.angular, arm)),
                                   ground.angular};
    }
    nd_vec3 center = ND_ZERO;
    float mass = 0;
    uint8_t locks = 0;
    for (int i = 0; i < group->count; i++) {
        const nd_rigid_body *member = &bodies[group->bodies[i]];
        mass += member->mass;
        center = nd_lerp(center, job->velocities[job->slots[group->bodies[i]]].linear,
                         member->mass / mass);
        locks |= member->settings.lock_position;
    }
    // A body that is locked along an axis is held by the world, so the frame is still along it.
    return (nd_spatial_vector){.linear = nd_zero_locked_axes(center, locks)};
}

// Adds one body's gain: its change of kinetic energy, less the work of gravity and forces.
static void add_gain(const nd_scene *scene, const nd_contact_job *job, uint32_t index,
                     const nd_gyro_state *gyro, nd_spatial_vector frame, nd_spatial_vector stopped,
                     energy_gain *gain) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    uint32_t slot = job->slots[index];
    nd_quat first = body->pose.rotation, last = gyro->inertia ? gyro->rotation : first;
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

static void limit_group(const nd_scene *scene, const nd_contact_job *job,
                        const nd_gyro_state *gyro_states, const bounce_group *group) {
    energy_gain gain = {0};
    for (int i = 0; i < group->count; i++) {
        uint32_t body = group->bodies[i];
        add_gain(scene, job, body, &gyro_states[job->slots[body]],
                 frame_velocity(scene, job, group, body), group->stopped[i], &gain);
    }
    if (!(gain.constant + gain.linear + gain.quadratic > 0 && gain.quadratic > 0)) {
        return;
    }
    // The larger root of the quadratic, or its minimum if it has no root.
    double discriminant = fmax(gain.linear * gain.linear - 4 * gain.quadratic * gain.constant, 0);
    float fraction =
        (float)fmin(fmax((sqrt(discriminant) - gain.linear) / (2 * gain.quadratic), 0), 1);
    for (int i = 0; i < group->count; i++) {
        nd_spatial_vector *velocity = &job->velocities[job->slots[group->bodies[i]]];
        velocity->linear = nd_lerp(group->stopped[i].linear, velocity->linear, fraction);
        velocity->angular = nd_lerp(group->stopped[i].angular, velocity->angular, fraction);
    }
}

void nd_limit_bounces(const nd_scene *scene, const nd_contact_job *job,
                      const nd_gyro_state *gyro_states, const nd_impact_arrays *arrays) {
    for (uint32_t i = 0; i < arrays->impacts.count; i++) {
        bounce_group group = {.ground = ND_NONE};
        if (find_group(scene, job, arrays, &arrays->impacts.items[i], &group)) {
            limit_group(scene, job, gyro_states, &group);
        }
    }
}
