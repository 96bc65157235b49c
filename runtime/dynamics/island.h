// Sleeping and waking. An island is a set of dynamic bodies that manifolds, joints or wheels
// connect, and it sleeps and wakes as a whole.
#ifndef ND_ISLAND_H
#define ND_ISLAND_H

#include "workspace.h"

// Wakes a body and its island. A kinematic body wakes every island that touches it.
void nd_wake(nd_scene *scene, uint32_t body);

// Puts to sleep the kinematic bodies that have stopped, and the islands that have been at rest for
// long enough. This is the last phase of a tick.
void nd_sleep_islands(nd_tick tick);

// Whether the two bodies of a pair are in one island: they touch, or one has a wheel on the other.
static inline bool nd_is_supporting(const nd_scene *scene, uint32_t pair) {
    const bool *wheel_contact = scene->touches.items[pair].wheel_contact;
    return scene->pairs.items[pair].first_manifold != ND_NONE || wheel_contact[0] ||
           wheel_contact[1];
}

// The find of union-find, with path halving.
static inline uint32_t nd_find_root(uint32_t *parents, uint32_t slot) {
    while (parents[slot] != slot) {
        parents[slot] = parents[parents[slot]];
        slot = parents[slot];
    }
    return slot;
}

#endif
