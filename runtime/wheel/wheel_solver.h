// Solves one hull's wheels in the substeps of the solver.
#ifndef ND_WHEEL_SOLVER_H
#define ND_WHEEL_SOLVER_H

#include "wheel_contact.h"

// Places the wheels for a substep, and applies the last substep's forces again.
void nd_warm_start_wheels(nd_tick tick, const nd_hull *hull, nd_substep substep);

// Corrects those forces, on the hull and on any dynamic ground.
void nd_solve_wheels(const nd_wheel_store *store, nd_tick tick, const nd_hull *hull,
                     nd_substep substep);

// Stores what the wheels carry to the next tick. Call it after the last substep has moved the
// bodies.
void nd_finish_wheels(nd_tick tick, nd_hull *hull, float substep);

#endif
