// The last guard against passing through things.
//
// Contacts already stop a body along the path that its velocity foretold. This checks the path that
// a fast body really took, turning included, and takes it back to where it struck. It keeps its
// velocity, so that the contact there deals with it in the next tick.
#ifndef ND_CONTINUOUS_H
#define ND_CONTINUOUS_H

#include "workspace.h"

// After the solver. It allocates nothing.
void nd_sweep_fast_bodies(nd_tick tick);

#endif
