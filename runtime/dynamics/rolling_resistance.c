// Finds the contacts that resist rolling, and applies their torques.
#include "rolling_resistance.h"

#include "nadir/body_properties.h"
#include "turning_ground.h"

// The minimum coefficient of a cylinder, where it has one.
#define CYLINDER_RESISTANCE 0.02f
// That of a wedged cylinder at rest, which is about that of a prism of nine sides. It fades away as
// the cylinder's angular speed rises to the second value, in rad/s, so a heap still packs closely.
#define WEDGED_RESISTANCE 0.35f
#define WEDGED_SPIN 2.5f
// A cylinder is on its side if the cosine between its axis and the normal is under the first of
// these, and on its cap if it is over the second. In between, it is on its rim.
#define SIDE_COSINE 0.1f
#define CAP_COSINE 0.9999f

bool nd_reserve_rolling(nd_rolling *rolling, const nd_scene *scene, uint32_t bodies) {
    uint32_t manifolds = scene->totals.rolling_resistant > 0 ? scene->manifolds.count : 0;
    return nd_clear_and_resize(&rolling->contacts, bodies) &&
           nd_clear_and_resize(&rolling->loads, manifolds) &&
           nd_clear_and_resize(&rolling->locations, manifolds);
}

void nd_free_rolling(nd_rolling *rolling) {
    nd_free(&rolling->contacts);
    nd_free(&rolling->loads);
    nd_free(&rolling->locations);
}

static bool is_loose_cylinder(const nd_rigid_body *body) {
    return body->settings.shape->kind == ND_SHAPE_CYLINDER && nd_is_dynamic(body) &&
           body->first_joint == ND_NONE;
}

// Whether a manifold has a minimum coefficient for a loose cylinder, given the cosine between its
// normal and the axis. On the ground, only a rim has one.
static bool has_minimum(const nd_scene *scene, const nd_manifold *manifold, float cosine) {
    return !nd_is_ground_for(&scene->bodies.items[manifold->a],
                             &scene->bodies.items[manifold->b]) ||
           (cosine > SIDE_COSINE && cosine < CAP_COSINE);
}

// The loaded contacts at which a cylinder has a minimum coefficient, other than with a flat cap.
typedef struct wedge {
    uint32_t bodies, last_link; // Number of bodies that they are with, and the last one's link.
    bool is_off_side;           // Whether any of them is on a rim.
    bool has_cylinder;          // Whether any of them is with another loose cylinder.
    float impulse;              // What the wedged coefficient would add to the constraint's limit.
} wedge;

// A cylinder that lies across two bodies, as on rails, can roll along them, and is not wedged.
static bool is_wedged(const wedge *w) {
    return w->has_cylinder || w->bodies >= (w->is_off_side ? 2 : 3);
}

// Returns the radius of a sphere, a capsule or a cylinder, or `otherwise` for any other shape.
static float radius_or(const nd_shape *shape, float otherwise) {
    return shape->kind == ND_SHAPE_CYLINDER  ? shape->convex.cylinder_radius
           : shape->kind <= ND_SHAPE_CAPSULE ? shape->convex.radius
                                             : otherwise;
}

// Returns a body's radius for deciding which of a pair rolls on the other: the smaller one does.
static float size_as_roller(const nd_rigid_body *body) {
    return nd_is_dynamic(body) && body->settings.lock_rotation != ND_ALL_AXES
               ? radius_or(body->settings.shape, body->settings.shape->outer_radius)
               : FLT_MAX;
}

// Returns the coefficient that a manifold's bodies or surfaces give it, if `body` is the one that
// rolls.
static float given_coefficient(const nd_scene *scene, uint32_t index, uint32_t body) {
    const nd_manifold *manifold = &scene->manifolds.items[index];
    const nd_rigid_body *a = &scene->bodies.items[manifold->a],
                        *b = &scene->bodies.items[manifold->b];
    float coefficient =
        manifold->has_surfaces
            ? scene->manifold_surfaces.items[index].rolling_resistance
            : nd_max(a->settings.rolling_resistance, b->settings.rolling_resistance);
    return coefficient > 0 &&
                   body == (size_as_roller(a) < size_as_roller(b) ? manifold->a : manifold->b)
               ? coefficient
               : 0;
}

// A shape that is not round rolls at the height of its centre above the contact.
static float rolling_radius(const nd_scene *scene, const nd_manifold *manifold, uint32_t body) {
    nd_vec3 arm =
        nd_add(manifold->points[0].position, body == manifold->a ? manifold->offset : ND_ZERO);
    return radius_or(scene->bodies.items[body].settings.shape,
                     fabsf(nd_dot(arm, manifold->normal)));
}

// Returns a body's constraint, with no impulse yet, and appends its loads. The minimum coefficient
// only has to damp, so it uses the normal forces of the last tick. A given coefficient follows them
// through each substep.
static nd_rolling_contact find_contact(const nd_scene *scene, const nd_contact_job *job,
                                       uint32_t index, nd_rolling *rolling) {
    const nd_rigid_body *body = &scene->bodies.items[index];
    nd_rolling_contact contact = {index, job->slots[index], .first_load = rolling->loads.count};
    bool is_cylinder = is_loose_cylinder(body);
    nd_vec3 axis = is_cylinder ? nd_rotate(body->pose.rotation, ND_UP) : ND_ZERO;
    float largest = -1,
          wedged = WEDGED_RESISTANCE * (1 - nd_length(body->velocity.angular) / WEDGED_SPIN);
    wedge w = {.last_link = ND_NONE};
    for (uint32_t link = body->first_link; link != ND_NONE; link = scene->links.items[link].next) {
        for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
             i = scene->manifolds.items[i].next) {
            const nd_manifold *manifold = &scene->manifolds.items[i];
            float cosine = fabsf(nd_dot(manifold->normal, axis));
            // A contact with no friction has no minimum.
            float minimum = is_cylinder && has_minimum(scene, manifold, cosine)
                                ? nd_min(CYLINDER_RESISTANCE, manifold->friction)
                                : 0,
                  given = job->impulse_locations ? given_coefficient(scene, i, index) : 0;
            if (minimum == 0 && given == 0) {
                continue;
            }
            int points = nd_group_points(scene->groups.items[i]);
            uint32_t other = nd_link_other(scene, link);
            float load = 0, radius = rolling_radius(scene, manifold, index);
            for (int k = 0; k < points; k++) {
                load += manifold->impulses[k];
            }
            float limit = nd_max(minimum, given) * load * radius;
            if (given > minimum) {
                nd_push(&rolling->loads,
                        ((nd_rolling_load){job->impulse_locations[i], points, given * radius}));
            } else {
                contact.base_impulse += limit;
            }
            if (minimum > 0 && load > 0 && cosine < CAP_COSINE) {
                float extra = nd_min(wedged, manifold->friction) - nd_max(minimum, given);
                w = (wedge){w.bodies + (link != w.last_link), link,
                            w.is_off_side || cosine > SIDE_COSINE,
                            w.has_cylinder || is_loose_cylinder(&scene->bodies.items[other]),
                            w.impulse + nd_max(extra, 0) * load * radius};
            }
            if (limit > largest) {
                largest = limit;
                contact.other_slot = job->slots[other];
            }
        }
    }
    contact.base_impulse += is_wedged(&w) ? w.impulse : 0;
    contact.end_load = rolling->loads.count;
    return contact;
}

// Returns the most angular impulse that a constraint may apply in this substep.
static float max_impulse(const nd_rolling *rolling, const nd_rolling_contact *contact) {
    float limit = contact->base_impulse;
    for (uint32_t i = contact->first_load; i < contact->end_load; i++) {
        const nd_rolling_load *load = &rolling->loads.items[i];
        for (int k = 0; k < load->points; k++) {
            limit += load->arm * load->impulses.first[k * load->impulses.stride];
        }
    }
    return limit;
}

// Returns the change in a slot's angular velocity for an angular impulse.
ND_INLINE nd_vec3 spin_for(const nd_contact_job *job, uint32_t slot, nd_vec3 impulse) {
    return nd_velocity_change(&job->masses[slot], ND_ZERO, impulse).angular;
}

// Changes a constraint's accumulated impulse to `total`, or as near as `limit` allows.
ND_INLINE void set_impulse(const nd_contact_job *job, nd_rolling_contact *contact, nd_vec3 total,
                           float limit) {
    total = nd_limit_length(total, limit);
    nd_vec3 change = nd_sub(total, contact->impulse),
            *own = &job->velocities[contact->slot].angular,
            *other = &job->velocities[contact->other_slot].angular;
    contact->impulse = total;
    *own = nd_add(*own, spin_for(job, contact->slot, change));
    *other = nd_sub(*other, spin_for(job, contact->other_slot, change));
}

void nd_prepare_rolling(nd_scene *scene, const nd_contact_job *job, const uint32_t *bodies,
                        uint32_t count, nd_rolling *rolling) {
    rolling->contacts.count = rolling->loads.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        nd_rigid_body *body = &scene->bodies.items[bodies[i]];
        if (!job->impulse_locations && !is_loose_cylinder(body)) {
            continue;
        }
        nd_rolling_contact contact = find_contact(scene, job, bodies[i], rolling);
        if (contact.base_impulse > 0 || contact.end_load > contact.first_load) {
            set_impulse(job, &contact, nd_scale(body->rolling_torque, job->substep),
                        max_impulse(rolling, &contact));
            nd_push(&rolling->contacts, contact);
        }
        body->rolling_torque = ND_ZERO;
    }
}

// Each change of impulse opposes the relative angular velocity, and is what would stop it.
void nd_resist_rolling(nd_scene *scene, const nd_contact_job *job, nd_rolling *rolling) {
    for (uint32_t i = 0; i < rolling->contacts.count; i++) {
        nd_rolling_contact *contact = &rolling->contacts.items[i];
        nd_vec3 relative = nd_sub(job->velocities[contact->slot].angular,
                                  job->velocities[contact->other_slot].angular),
                axis = nd_normalize_or(relative, ND_ZERO);
        float response = nd_dot(axis, nd_add(spin_for(job, contact->slot, axis),
                                             spin_for(job, contact->other_slot, axis)));
        if (response > 0) {
            set_impulse(job, contact, nd_add_scaled(contact->impulse, relative, -1 / response),
                        max_impulse(rolling, contact));
        }
        scene->bodies.items[contact->body].rolling_torque =
            nd_scale(contact->impulse, job->inverse_substep);
    }
}
