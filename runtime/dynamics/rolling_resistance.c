// Finds the contacts that resist rolling, and applies their torques.
#include "rolling_resistance.h"

#include "turning_ground.h"

// The torque is at most the normal force times this fraction of the cylinder's radius.
#define ROLLING_RESISTANCE 0.02f
// A cylinder is on its side if the cosine between its axis and the normal is under the first of
// these, and on its cap if it is over the second. In between, it is on its rim.
#define SIDE_COSINE 0.1f
#define CAP_COSINE 0.9999f

static bool is_loose_cylinder(const nd_rigid_body *body) {
    return body->settings.shape->kind == ND_SHAPE_CYLINDER && nd_is_dynamic(body) &&
           body->first_joint == ND_NONE;
}

// Whether a manifold resists the rolling of a cylinder, which is one of its bodies. On the ground,
// only a rim does.
static bool resists(const nd_scene *scene, uint32_t index, const nd_rigid_body *cylinder) {
    const nd_manifold *manifold = &scene->manifolds.items[index];
    float cosine = fabsf(nd_dot(manifold->normal, nd_rotate(cylinder->pose.rotation, ND_UP)));
    if (!nd_is_ground_for(&scene->bodies.items[manifold->a], &scene->bodies.items[manifold->b])) {
        return true;
    }
    return cosine > SIDE_COSINE && cosine < CAP_COSINE;
}

// Returns a cylinder's constraint, with no impulse yet. The normal forces are those of the last
// tick. A contact with no friction has no resistance either.
static nd_rolling_contact find_contact(const nd_scene *scene, const nd_contact_job *job,
                                       uint32_t index) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    nd_rolling_contact contact = {index, .slot = job->slots[index]};
    float largest = 0;
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
             i = scene->manifolds.items[i].next) {
            const nd_manifold *manifold = &scene->manifolds.items[i];
            float load = 0;
            for (int k = 0; k < nd_group_points(scene->groups.items[i]); k++) {
                load += manifold->impulses[k];
            }
            float limit = nd_min(ROLLING_RESISTANCE, manifold->friction) * load *
                          body->settings.shape->convex.cylinder_radius;
            if (limit > 0 && resists(scene, i, body)) {
                contact.max_impulse += limit;
                if (limit > largest) {
                    largest = limit;
                    contact.other_slot = job->slots[nd_link_other(scene, link)];
                }
            }
        }
    }
    return contact;
}

// Returns the change in a slot's angular velocity for an angular impulse.
static nd_vec3 spin_for(const nd_contact_job *job, uint32_t slot, nd_vec3 impulse) {
    return nd_velocity_change(&job->masses[slot], ND_ZERO, impulse).angular;
}

// Changes a constraint's accumulated impulse to `total`, or as near as its limit allows.
static void set_impulse(const nd_contact_job *job, nd_rolling_contact *contact, nd_vec3 total) {
    total = nd_limit_length(total, contact->max_impulse);
    nd_vec3 change = nd_sub(total, contact->impulse),
            *own = &job->velocities[contact->slot].angular,
            *other = &job->velocities[contact->other_slot].angular;
    contact->impulse = total;
    *own = nd_add(*own, spin_for(job, contact->slot, change));
    *other = nd_sub(*other, spin_for(job, contact->other_slot, change));
}

void nd_prepare_rolling(nd_scene *scene, const nd_contact_job *job, const uint32_t *bodies,
                        uint32_t count, nd_rolling_contacts *contacts) {
    contacts->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        nd_rigid_body *body = &scene->bodies.items[bodies[i]];
        if (!is_loose_cylinder(body)) {
            continue;
        }
        nd_rolling_contact contact = find_contact(scene, job, bodies[i]);
        if (contact.max_impulse > 0) {
            set_impulse(job, &contact, nd_scale(body->rolling_torque, job->substep));
            nd_push(contacts, contact);
        }
        body->rolling_torque = ND_ZERO;
    }
}

// Each change of impulse opposes the relative angular velocity, and is what would stop it.
void nd_resist_rolling(nd_scene *scene, const nd_contact_job *job, nd_rolling_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        nd_rolling_contact *contact = &contacts->items[i];
        nd_vec3 relative = nd_sub(job->velocities[contact->slot].angular,
                                  job->velocities[contact->other_slot].angular),
                axis = nd_normalize_or(relative, ND_ZERO);
        float response = nd_dot(axis, nd_add(spin_for(job, contact->slot, axis),
                                             spin_for(job, contact->other_slot, axis)));
        if (response > 0) {
            set_impulse(job, contact, nd_add_scaled(contact->impulse, relative, -1 / response));
        }
        scene->bodies.items[contact->body].rolling_torque =
            nd_scale(contact->impulse, job->inverse_substep);
    }
}
