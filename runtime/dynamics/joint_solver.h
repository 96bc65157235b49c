// The joint solver, which runs in the same substeps as the contacts, just before them.
#ifndef ND_JOINT_SOLVER_H
#define ND_JOINT_SOLVER_H

#include "contact_kernel.h"
#include "joint_rows.h"

// An impulse from a joint. B gets `linear` and `angular_b`, and A gets the opposites of `linear`
// and `angular_a`.
typedef struct nd_joint_impulse {
    nd_vec3 linear, angular_a, angular_b;
} nd_joint_impulse;

// The working data of an awake joint during a tick.
typedef struct nd_joint_constraint {
    uint32_t joint; // The joint's index. This is the only field that the caller sets.
    uint32_t slots[2];
    bool broken;
    bool in_free_linkage; // Whether nothing else holds or touches the bodies joined to this joint.
    nd_joint_rows rows;
    // The matrix J M^-1 J^T of the rows, factored as L D L^T: L below the diagonal, and 1 / D on
    // it.
    float factors[ND_MAX_LOCKED_ROWS + 1][ND_MAX_LOCKED_ROWS + 1];
    // The impulse that each locked row needs, for each unit of impulse on the free row, to stay
    // satisfied.
    float lock_response[ND_MAX_LOCKED_ROWS];
    nd_joint_impulse applied; // The total impulse that the joint has applied in this substep.
    float start_position;     // The joint's position when this substep began, for its spring.
} nd_joint_constraint;

typedef struct nd_joint_job {
    nd_scene *scene;
    // The contact solver's job, for its arrays that are indexed by slot.
    const nd_contact_job *bodies;
    const nd_gyro_state *gyro_states;
    nd_joint_constraint *constraints;
    uint32_t count;
} nd_joint_job;

// These do for joints what ND_STAGE_PREPARE, ND_STAGE_SOLVE and ND_STAGE_RELAX do for contacts.
void nd_prepare_joints(const nd_joint_job *job);
void nd_solve_joints(const nd_joint_job *job);
void nd_relax_joints(const nd_joint_job *job);

#endif
