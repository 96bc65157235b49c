// Continuous collision detection: the last guard against tunnelling.
//
// Speculative contacts already stop a body along the path that its velocity predicted. This pass
// checks the path that a body really took relative to each obstacle, including the rotation of
// both, and keeps the body on its own side. The body keeps its velocity, so the contact there
// resolves the impact in the next tick.
#ifndef ND_CONTINUOUS_H
#define ND_CONTINUOUS_H

#include "workspace.h"

// Call this after the solver. It allocates nothing.
void nd_sweep_fast_bodies(nd_tick tick);

#endif
