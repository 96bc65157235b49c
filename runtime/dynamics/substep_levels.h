// Chooses the islands that need shorter substeps than the world's: those of small bodies, tall
// stacks and, in a world with few substeps, those on turning ground.
//
// The most that a contact can push back, for each metre of overlap, grows with the square of the
// substep rate and does not depend on the size of the bodies. At the world's rate, a stack of dice
// would sink as far as a stack of crates, and buckle.
#ifndef ND_SUBSTEP_LEVELS_H
#define ND_SUBSTEP_LEVELS_H

#include "workspace.h"

// Gives each awake body a level, and lists the awake bodies by level. Bodies that touch or are
// joined get the same level. Fails only for lack of memory.
bool nd_assign_levels(nd_tick tick);

// Returns an awake body's level.
static inline int nd_level_of(const nd_workspace *work, uint32_t body) {
    return work->top_level == 0 ? 0 : work->body_levels.items[body];
}

#endif
