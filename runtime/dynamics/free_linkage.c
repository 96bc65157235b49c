// Groups joined bodies by union-find, and merges each group that is held with slot 0.
#include "free_linkage.h"

#include "island.h"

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

void nd_find_free_linkages(const nd_joint_job *job, nd_workspace *work) {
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
        if (root != 0 && (!nd_is_dynamic(&job->scene->bodies.items[body]) ||
                          touches_outside(job->scene, parents, body, root))) {
            merge(parents, 0, root);
        }
    }
    for (uint32_t i = 0; i < job->count; i++) {
        job->constraints[i].in_free_linkage =
            nd_find_root(parents, job->constraints[i].slots[1]) != 0;
    }
}
