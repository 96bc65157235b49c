// Pushes a character's vessel back, so that nothing the character does aboard can propel it.
//
// A vessel that is free to slide takes the reaction to every level push that the character gives,
// and to a simulated character's own changes of speed, so their total momentum is kept. An anchored
// vessel takes only the reaction to pushes on bodies aboard. If it took the rest, every crate would
// shoot out from under a character's feet.
#ifndef ND_GROUND_REACTION_H
#define ND_GROUND_REACTION_H

#include "move_plan.h"

// Before the solver: finds the vessel of a character that has a `support`, and applies the
// reactions that are known by then. A steady push must be met during the tick, or the vessel would
// creep.
void nd_brace_vessel(nd_scene *scene, nd_move_plan *plan);

// After the plan has been corrected: applies the rest of the reaction. `total_impulses` has each
// manifold's normal impulse over the tick.
void nd_settle_reaction(nd_scene *scene, const float *total_impulses, nd_move_plan *plan);

#endif
