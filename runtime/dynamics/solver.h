// Advances every awake body by one tick, in substeps, under its contacts.
#ifndef ND_SOLVER_H
#define ND_SOLVER_H

#include "workspace.h"

// Makes room for the next. It fails only for lack of memory, and changes no body.
bool nd_prepare_solver(nd_tick tick);
void nd_solve(nd_tick tick);

#endif
