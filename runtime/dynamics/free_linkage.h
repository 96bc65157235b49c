// Finds the free linkages: groups of joined bodies that nothing else holds or touches.
#ifndef ND_FREE_LINKAGE_H
#define ND_FREE_LINKAGE_H

#include "joint_solver.h"
#include "workspace.h"

// Sets `in_free_linkage` in each of a job's constraints, which must have their slots. It uses the
// workspace's `islands` as scratch memory.
void nd_find_free_linkages(const nd_joint_job *job, nd_workspace *work);

#endif
