// The solver's loops over bodies. Each is an nd_task over the awake bodies, whose context is an
// nd_body_loop.
#ifndef ND_INTEGRATE_H
#define ND_INTEGRATE_H

#include "workspace.h"

// A body that turns more than this many radians in a tick gets its gyroscopic torque in every
// substep. A slower one gets it once in the tick, and its angular velocity is turned with it.
#define ND_FAST_ROTATION 0.03f

typedef struct nd_body_loop {
    nd_scene *scene;
    nd_workspace *work;
    uint32_t first; // The index in the list of awake bodies at which the blocks start counting.
    int level;      // The substep level of the bodies.
    float substep;  // The length of that level's substeps, in seconds.
} nd_body_loop;

// Gives each body a solver slot, and applies the first substep's gravity, forces and drag.
void nd_load_bodies(void *context, nd_block block);
// Applies gravity, forces and drag for a later substep, and warm-starts the contacts.
void nd_integrate_velocities(void *context, nd_block block);
// Adds one substep of velocity to the displacements.
void nd_integrate_positions(void *context, nd_block block);
// Sets the free velocity of each body back to its velocity at the start of the tick, and a
// kinematic body's velocity too.
void nd_recall_velocities(void *context, nd_block block);
// Moves the bodies by their displacements, stores their velocities, and sets their ND_FLAG_ bits.
void nd_store_bodies(void *context, nd_block block);

#endif
