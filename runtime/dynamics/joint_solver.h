// Solves joints, within the same substeps as contacts and just before them.
#ifndef ND_JOINT_SOLVER_H
#define ND_JOINT_SOLVER_H

#include "contact_kernel.h"
#include "joint_rows.h"

// What a joint has given B, and taken from A, in this substep.
typedef struct nd_joint_impulse {
    nd_vec3 linear, turn_a, turn_b;
} nd_joint_impulse;

typedef struct nd_joint_constraint {
    uint32_t joint; // The only field that the caller sets.
    uint32_t slots[2];
    bool broken;
    nd_joint_rows rows;
    // The rows' couplings as L D L^T: L below the diagonal, and 1 / D on it.
    float factors[ND_MAX_LOCKED_ROWS + 1][ND_MAX_LOCKED_ROWS + 1];
    // What the locks must add, for each unit of impulse on the free row, so that they still hold.
    float upkeep[ND_MAX_LOCKED_ROWS];
    nd_joint_impulse pushed;
    float sprung_from; // The position when this substep began.
} nd_joint_constraint;

typedef struct nd_joint_job {
    nd_scene *scene;
    const nd_contact_job *bodies; // For its arrays by slot.
    const nd_gyro_state *tumbles;
    nd_joint_constraint *constraints;
    uint32_t count;
} nd_joint_job;

// As ND_STAGE_PREPARE, _SOLVE and _RELAX are for contacts.
void nd_prepare_joints(const nd_joint_job *job);
void nd_solve_joints(const nd_joint_job *job);
void nd_relax_joints(const nd_joint_job *job);

#endif
