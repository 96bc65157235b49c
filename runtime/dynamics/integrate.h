// The solver's loops over bodies. Each is an nd_task over the awake list, given an nd_tick.
#ifndef ND_INTEGRATE_H
#define ND_INTEGRATE_H

#include "workspace.h"

// Gives each body a slot, and takes the first substep's gravity, forces and drag.
void nd_load_bodies(void *tick, nd_block block);
// The same for each later substep, with the contact impulses of the last as a first guess.
void nd_integrate_velocities(void *tick, nd_block block);
// Adds one substep of velocity to the displacements.
void nd_integrate_positions(void *tick, nd_block block);
// Moves the bodies by their displacements, and fills in their reports.
void nd_store_bodies(void *tick, nd_block block);

#endif
