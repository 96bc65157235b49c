// Finds the free linkages, and keeps the inertias of their bodies up to date.
#include "free_linkage.h"

#include "gyroscopic.h"
#include "island.h"

// An inertia tensor whose condition number is over this, as a needle's is, cannot be inverted well
// in floats.
#define MAX_CONDITION 1e5f
// Stabilising inertia holds energy that comes and goes with a joint's force. That can drive a
// linkage that has no damping, once it has cut a body's inverse inertia to this fraction and the
// body turns by this many radians in a substep.
#define MIN_INVERSE_INERTIA 0.5f
#define MAX_STABILISED_TURN 0.06f

static float trace(nd_sym3 m) {
    return m.xx + m.yy + m.zz;
}

// Whether a body cannot be part of a free linkage, because it is driven or needs damping.
static bool needs_damping(const nd_rigid_body *body, const nd_inverse_mass *m, float substep) {
    const nd_inertia *inertia = nd_inertia_of(body);
    float own = trace(inertia->inverse);
    return !nd_is_dynamic(body) || body->settings.lock_rotation != 0 ||
           own * trace(inertia->tensor) > MAX_CONDITION ||
           (m->xx + m->yy + m->zz < MIN_INVERSE_INERTIA * own * m->mass &&
            nd_length(body->velocity.angular) * substep > MAX_STABILISED_TURN);
}

// The lower slot becomes the root, so slot 0 is always its own.
static void merge(uint32_t *parents, uint32_t slot_a, uint32_t slot_b) {
    uint32_t a = nd_find_root(parents, slot_a), b = nd_find_root(parents, slot_b);
    parents[a > b ? a : b] = a > b ? b : a;
}

// Whether a body has a contact with anything outside the group that has the given root.
static bool touches_outside(const nd_scene *scene, uint32_t *parents, uint32_t body,
                            uint32_t root) {
    for (uint32_t link = scene->bodies.items[body].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        if (scene->pairs.items[link / 2].first_manifold != ND_NONE &&
            nd_find_root(parents, scene->slots.items[nd_link_other(scene, link)]) != root) {
            return true;
        }
    }
    return false;
}

// Groups joined bodies by union-find, and merges each group that is held with slot 0.
static void mark_free_joints(const nd_joint_job *job, nd_workspace *work) {
    uint32_t *parents = work->islands.items;
    for (uint32_t slot = 0; job->count > 0 && slot < work->islands.count; slot++) {
        parents[slot] = slot;
    }
    for (uint32_t i = 0; i < job->count; i++) {
        merge(parents, job->constraints[i].slots[0], job->constraints[i].slots[1]);
    }
    for (uint32_t i = 0; i < 2 * job->count; i++) {
        const nd_joint_constraint *constraint = &job->constraints[i / 2];
        uint32_t slot = constraint->slots[i % 2], root = nd_find_root(parents, slot),
                 body = job->scene->joints.items[constraint->joint].bodies[i % 2];
        if (root != 0 && (needs_damping(&job->scene->bodies.items[body], &job->bodies->masses[slot],
                                        job->bodies->substep) ||
                          touches_outside(job->scene, parents, body, root))) {
            merge(parents, 0, root);
        }
    }
    for (uint32_t i = 0; i < job->count; i++) {
        job->constraints[i].in_free_linkage =
            nd_find_root(parents, job->constraints[i].slots[1]) != 0;
    }
}

// Returns the body at one of the ends of a job's joints, if it is in a free linkage and its inertia
// changes as it turns. Otherwise returns NULL, as it does at all but one of a body's ends.
static const nd_rigid_body *uneven_body_at(const nd_joint_job *job, uint32_t end) {
    const nd_joint_constraint *constraint = &job->constraints[end / 2];
    if (!constraint->in_free_linkage) {
        return NULL;
    }
    const nd_rigid_body *body =
        &job->scene->bodies.items[job->scene->joints.items[constraint->joint].bodies[end % 2]];
    bool uneven = !nd_inertia_of(body)->isotropic;
    return uneven && body->first_joint == 2 * constraint->joint + end % 2 ? body : NULL;
}

void nd_find_free_linkages(const nd_joint_job *job, nd_workspace *work) {
    mark_free_joints(job, work);
    for (uint32_t end = 0; end < 2 * job->count; end++) {
        const nd_rigid_body *body = uneven_body_at(job, end);
        uint32_t slot = job->constraints[end / 2].slots[end % 2];
        if (body && !work->gyro_states.items[slot].inertia) {
            nd_integration_terms *terms = &work->integration.items[slot];
            nd_vec3 spin =
                nd_apply_gyroscopic_torque(nd_inertia_of(body), body->pose.rotation,
                                           body->velocity.angular, job->bodies->substep / 2);
            work->gyro_states.items[slot] =
                (nd_gyro_state){nd_inertia_of(body), body->pose.rotation};
            spin = nd_add_scaled(terms->angular_increment, spin, terms->angular_scale);
            nd_vec3 *velocity = &work->velocities.items[slot].angular;
            *velocity = nd_add(*velocity, nd_sub(spin, terms->free_velocity.angular));
            terms->free_velocity.angular = spin;
        }
    }
}

// The next substep is warm-started with a body's velocity minus its free velocity. That must stay
// the effect of the same angular impulse, so the free velocity is changed to suit the new inertia.
static void turn_inertia(const nd_contact_job *job, uint32_t slot) {
    nd_inverse_mass *m = &job->masses[slot];
    nd_vec3 spin = job->velocities[slot].angular,
            *free_spin = &job->integration[slot].free_velocity.angular;
    nd_quat turn = nd_quat_add_rotation(ND_IDENTITY,
                                        nd_scale(nd_limit_length(spin, ND_MAX_SPIN), job->substep));
    nd_sym3 before = {m->xx, m->yy, m->zz, m->xy, m->xz, m->yz}, inertia = nd_sym_inverse(before),
            after = nd_sym_rotate(&before, turn);
    nd_vec3 impulse = nd_sym_apply(&inertia, nd_sub(spin, *free_spin));
    *free_spin = nd_sub(spin, nd_sym_apply(&after, impulse));
    *m = (nd_inverse_mass){after.xx, after.yy, after.zz, m->mass,
                           after.xy, after.xz, after.yz, m->locked};
}

void nd_turn_free_inertias(const nd_joint_job *job) {
    for (uint32_t end = 0; end < 2 * job->count; end++) {
        if (uneven_body_at(job, end)) {
            turn_inertia(job->bodies, job->constraints[end / 2].slots[end % 2]);
        }
    }
}
