// The joint solver, which runs in the same substeps as the contacts, just before them.
#ifndef ND_JOINT_SOLVER_H
#define ND_JOINT_SOLVER_H

#include "workspace.h"

// Lists and schedules the awake joints, and reserves their memory. Fails only for lack of that.
bool nd_list_joints(nd_tick tick);

// The joints of one substep level, as the level is taken through the tick.
typedef struct nd_joint_solver {
    nd_workspace *work;
    int level;
    nd_joint_job job;
} nd_joint_solver;

// These do for joints what ND_STAGE_PREPARE, ND_STAGE_SOLVE and ND_STAGE_RELAX do for contacts.
nd_joint_solver nd_prepare_joints(nd_tick tick, int level, const nd_contact_job *contacts);
void nd_solve_joints(nd_joint_solver *solver);

// Solves again each linkage that a contact has just struck hard. Otherwise the body that was struck
// would take the whole blow, and be wrenched out of its joints.
void nd_solve_struck_joints(nd_joint_solver *solver);
void nd_relax_joints(nd_joint_solver *solver);

// Removes the joints that broke in this tick, and adds their events.
void nd_remove_broken_joints(nd_tick tick);

#endif
