// The thruster phase of a tick: hover rigs and flight controllers set their throttles, and then
// every thruster pushes.
#ifndef ND_THRUSTER_STEP_H
#define ND_THRUSTER_STEP_H

#include "thruster_store.h"

// Fails only for lack of memory. If a later phase fails and the tick is taken again, the thrust is
// not applied a second time.
bool nd_apply_thrust(nd_tick tick, nd_thruster_store *store);

#endif
