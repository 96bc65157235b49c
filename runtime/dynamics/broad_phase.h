// The broad phase: keeps a bounding box for each body, and a pair for each two boxes that overlap.
#ifndef ND_BROAD_PHASE_H
#define ND_BROAD_PHASE_H

#include "workspace.h"

// How many ticks ahead contacts must be found. The solver's last pass limits the velocity for one
// more substep, which lies beyond the tick.
static inline float nd_contact_horizon(const nd_scene *scene) {
    return 1 + 1 / (float)scene->substeps;
}

// Predicts a body's motion in the coming tick, and checks that its box still covers that motion. If
// not, gives the body a new box and returns true, and the caller must then call nd_move_proxy.
// Threads may call this for different bodies at once.
bool nd_fit_bounds(nd_scene *scene, uint32_t body);
// Puts a body's new box in its tree, and queues the body for the next search for pairs.
void nd_move_proxy(nd_scene *scene, uint32_t body);

void nd_add_proxy(nd_scene *scene, uint32_t body);
void nd_remove_proxy(nd_scene *scene, uint32_t body);

// Refits the boxes of the bodies that were changed since the last tick, and ends any finished move
// or morph. Fails only for lack of memory.
bool nd_refit_dirty_bodies(nd_tick tick);

// Adds a pair for each two boxes that have begun to overlap. The narrow phase removes the pairs
// that have separated. Fails for lack of memory, or if there would be more than ND_MAX_PAIRS.
bool nd_find_pairs(nd_tick tick);

#endif
