// The narrow phase: brings the manifolds of every awake pair up to date.
#ifndef ND_NARROW_PHASE_H
#define ND_NARROW_PHASE_H

#include "workspace.h"

// Fails only for lack of memory.
bool nd_update_contacts(nd_tick tick);

#endif
