// Closes the joints that an impact has torn open.
//
// A wall has the last word on where a body ends a tick, through its contact or a sweep. What is
// joined to that body has gone on meanwhile, and is moved back. As in a sweep, no velocity changes.
#ifndef ND_JOINT_GAPS_H
#define ND_JOINT_GAPS_H

#include "workspace.h"

// Call this after the sweeps.
void nd_close_joint_gaps(nd_tick tick);

#endif
