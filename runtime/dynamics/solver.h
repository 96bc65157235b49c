// The solver: advances every awake body by one tick, in substeps, under its contacts and joints.
#ifndef ND_SOLVER_H
#define ND_SOLVER_H

#include "workspace.h"

// Sorts the contacts into batches, and reserves all that nd_solve needs. Fails only for lack of
// memory, and changes no body.
bool nd_prepare_solver(nd_tick tick);

// A function that the solver calls at each nd_substep_stage.
typedef struct nd_substep_hook {
    void (*call)(void *context, nd_substep substep);
    void *context;
} nd_substep_hook;

void nd_solve(nd_tick tick, nd_substep_hook hook);

#endif
