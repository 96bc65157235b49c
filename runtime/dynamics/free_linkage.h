// Free linkages: groups of joined bodies that nothing else holds or touches.
//
// They must keep their momentum, so their joints do not damp rotation. Nothing then hides the error
// of an inertia that is fixed through the tick, which can add energy, so theirs turns with them.
#ifndef ND_FREE_LINKAGE_H
#define ND_FREE_LINKAGE_H

#include "joint_solver.h"
#include "workspace.h"

// Sets `in_free_linkage` in each of a job's constraints, and makes the bodies of free linkages
// precess in every substep. Call it after nd_prepare_joints. It uses the workspace's
// `islands` as scratch memory.
void nd_find_free_linkages(const nd_joint_job *job, nd_workspace *work);

// Rotates the inertia of each body of a free linkage as the last substep rotated the body.
void nd_turn_free_inertias(const nd_joint_job *job);

#endif
