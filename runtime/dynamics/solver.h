// Advances every awake body by one tick, in substeps, under its contacts.
#ifndef ND_SOLVER_H
#define ND_SOLVER_H

#include "workspace.h"

// Fails only for lack of memory, before any body has moved.
bool nd_solve(nd_tick tick);

#endif
