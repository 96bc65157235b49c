// Solves one hull's wheels in the substeps of the solver.
#ifndef ND_WHEEL_SOLVER_H
#define ND_WHEEL_SOLVER_H

#include "wheel_contact.h"

// Applies the wheels' impulses for one substep, to the hull and to any dynamic ground.
void nd_solve_wheels(const nd_wheel_store *store, nd_tick tick, const nd_hull *hull,
                     nd_substep substep);

// Stores what the wheels carry to the next tick. Call it after the last substep has moved the
// bodies.
void nd_finish_wheels(nd_tick tick, nd_hull *hull, float substep);

#endif
