// The broad phase: a box for each body, and a pair for each two whose boxes overlap.
#ifndef ND_BROAD_PHASE_H
#define ND_BROAD_PHASE_H

#include "workspace.h"

// Works out how the body will move in the coming tick, and whether its box still fits that. If not,
// gives it a new one and returns true; nd_move_proxy must follow. Threads may call this for
// different bodies at once.
bool nd_fit_bounds(nd_scene *scene, uint32_t body);
void nd_move_proxy(nd_scene *scene, uint32_t body);

void nd_add_proxy(nd_scene *scene, uint32_t body);
void nd_remove_proxy(nd_scene *scene, uint32_t body);

// Takes in what was done to bodies since the last tick. Fails only for lack of memory.
bool nd_refit_dirty_bodies(nd_tick tick);

// Adds the pairs that new boxes call for. The narrow phase removes those that have parted.
bool nd_find_pairs(nd_tick tick);

#endif
