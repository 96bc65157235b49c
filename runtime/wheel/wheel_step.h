// The phases of a tick in which wheels take part.
#ifndef ND_WHEEL_STEP_H
#define ND_WHEEL_STEP_H

#include "wheel_store.h"

// Lists the awake hulls, finds the ground under their wheels, and wakes that ground. Fails only for
// lack of memory.
bool nd_prepare_wheels(nd_tick tick, nd_wheel_store *store);

// Solves, or finishes, the hulls of one substep level.
void nd_substep_wheels(nd_tick tick, nd_wheel_store *store, nd_substep substep);

// Keeps a hull awake while its wheels turn, and notes each hull's velocity.
void nd_end_wheel_tick(nd_tick tick, nd_wheel_store *store);

#endif
