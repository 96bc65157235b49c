// Finds the contacts that resist rolling, and applies their torques.
#include "rolling_resistance.h"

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

// Whether a manifold resists the rolling of a cylinder, which is one of its bodies.
static bool resists(const nd_scene *scene, uint32_t index, const nd_rigid_body *cylinder) {
    const nd_manifold *manifold = &scene->manifolds.items[index];
    float cosine = fabsf(nd_dot(manifold->normal, nd_rotate(cylinder->pose.rotation, ND_UP)));
    if (nd_is_dynamic(&scene->bodies.items[manifold->a])) {
        return cosine > SIDE_COSINE || nd_group_points(scene->groups.items[index]) == 1;
    }
    return cosine > SIDE_COSINE && cosine < CAP_COSINE;
}

// Adds the manifolds of one pair of a cylinder. The normal force is that of the last tick. A
// contact with no friction has no resistance either.
static void add_pair(const nd_scene *scene, const nd_contact_job *job, const nd_pair *pair,
                     const nd_rigid_body *cylinder, nd_rolling_contacts *contacts) {
    float radius = cylinder->settings.shape->convex.cylinder_radius;
    for (uint32_t i = pair->first_manifold; i != ND_NONE; i = scene->manifolds.items[i].next) {
        const nd_manifold *manifold = &scene->manifolds.items[i];
        float load = 0;
        for (int k = 0; k < nd_group_points(scene->groups.items[i]); k++) {
            load += manifold->impulses[k];
        }
        float max_impulse = nd_min(ROLLING_RESISTANCE, manifold->friction) * radius * load;
        if (max_impulse > 0 && nd_bitset_has(&scene->awake_manifolds, i) &&
            resists(scene, i, cylinder)) {
            nd_push(contacts, ((nd_rolling_contact){nd_slot_a(job, manifold),
                                                    job->slots[manifold->b], max_impulse}));
        }
    }
}

void nd_list_rolling_contacts(const nd_scene *scene, const nd_contact_job *job,
                              const uint32_t *bodies, uint32_t count,
                              nd_rolling_contacts *contacts) {
    contacts->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[bodies[i]];
        for (uint32_t link = is_loose_cylinder(body) ? body->first_link : ND_NONE; link != ND_NONE;
             link = scene->links.items[link].next) {
            // A pair of two cylinders is added once, for its body B.
            const nd_pair *pair = &scene->pairs.items[link / 2];
            if (pair->b == bodies[i] || !is_loose_cylinder(&scene->bodies.items[pair->b])) {
                add_pair(scene, job, pair, body, contacts);
            }
        }
    }
}

// The free velocity takes the change too, so that the next substep does not warm-start with it.
static void add_spin(const nd_contact_job *job, uint32_t slot, nd_vec3 spin, float scale) {
    nd_vec3 *real = &job->velocities[slot].angular,
            *unconstrained = &job->integration[slot].free_velocity.angular;
    *real = nd_add_scaled(*real, spin, scale);
    *unconstrained = nd_add_scaled(*unconstrained, spin, scale);
}

// Each impulse opposes the relative angular velocity, and is no more than would stop it.
void nd_resist_rolling(const nd_contact_job *job, const nd_rolling_contacts *contacts) {
    for (uint32_t i = 0; i < contacts->count; i++) {
        nd_rolling_contact contact = contacts->items[i];
        nd_vec3 relative = nd_sub(job->velocities[contact.slot_b].angular,
                                  job->velocities[contact.slot_a].angular),
                axis = nd_normalize_or(relative, ND_ZERO);
        nd_vec3 a = nd_velocity_change(&job->masses[contact.slot_a], ND_ZERO, axis).angular,
                b = nd_velocity_change(&job->masses[contact.slot_b], ND_ZERO, axis).angular;
        float response = nd_dot(axis, nd_add(a, b));
        if (response > 0) {
            float impulse = nd_min(nd_dot(relative, axis) / response, contact.max_impulse);
            add_spin(job, contact.slot_a, a, impulse);
            add_spin(job, contact.slot_b, b, -impulse);
        }
    }
}
