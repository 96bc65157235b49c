// The solver's loops over bodies. Each is an nd_task over the awake bodies, whose context is an
// nd_tick.
#ifndef ND_INTEGRATE_H
#define ND_INTEGRATE_H

#include "workspace.h"

// Gives each body a solver slot, and applies the first substep's gravity, forces and drag.
void nd_load_bodies(void *tick, nd_block block);
// Applies gravity, forces and drag for a later substep, and warm-starts the contacts.
void nd_integrate_velocities(void *tick, nd_block block);
// Adds one substep of velocity to the displacements.
void nd_integrate_positions(void *tick, nd_block block);
// Moves the bodies by their displacements, stores their velocities, and sets their ND_FLAG_ bits.
void nd_store_bodies(void *tick, nd_block block);

#endif
