// The working data of a batch of contacts, ND_LANES wide. Only contact_kernel.c uses it.
//
// A large world's passes go as fast as memory can feed them, so each reads as little as it can.
// What the springs do not need lies in records of its own, and most patches have one point, whose
// records stop short of the fields that only several need.
#ifndef ND_CONTACT_CONSTRAINT_H
#define ND_CONTACT_CONSTRAINT_H

#include "contact_kernel.h"
#include "lanes.h"

typedef struct point_constraint {
    nd_lane3 turn_a, turn_b; // Lever arm cross normal.
    nd_lane mass, impulse, gap;
    nd_lane bounce; // The speed at which to leave, negated until the point has been pressed.
    // How the speeds of the next two points, going round, answer an impulse at this one.
    nd_lane coupling[2];
} point_constraint;

typedef struct patch_constraint {
    uint32_t slot_a[ND_LANES], slot_b[ND_LANES];
    uint32_t fixed_a, fixed_b; // Bit i is set if lane i's body must not be written.
    bool bounces;
    bool still_a;            // Every A has slot 0, where all is zero.
    nd_lane3 mass_a, mass_b; // Inverse, as are the inertias. Zero along a locked axis.
    nd_mask grounded;        // A is not dynamic.
    nd_lane_sym3 inertia_a, inertia_b;
    nd_lane3 normal;
    point_constraint points[];
} patch_constraint;

// What ND_STAGE_SOLVE does not need.
typedef struct patch_friction {
    nd_lane3 tangent;
    nd_lane3 arm_a, arm_b; // To the middle of the patch.
    nd_lane friction;
    nd_lane slide_mass[3]; // A symmetric 2 by 2 matrix: uu, uv, vv.
    nd_lane slide_impulse[2];
    nd_lane pushed; // The normal impulses of all substeps so far.
    nd_lane first_gaps[ND_PATCH_POINTS];
    nd_lane twist_mass, twist_impulse;
    nd_lane levers[ND_PATCH_POINTS]; // From the middle of the patch.
} patch_friction;

#define FLOATS(type, field) ((int)(offsetof(type, field) / sizeof(float)))
#define CONSTRAINT_FLOATS(count)                                                                   \
    ((count) == 1 ? FLOATS(patch_constraint, points[0].coupling)                                   \
                  : FLOATS(patch_constraint, points) +                                             \
                        (count) * (int)(sizeof(point_constraint) / sizeof(float)))
#define FRICTION_FLOATS(count)                                                                     \
    ((count) == 1 ? FLOATS(patch_friction, first_gaps[1])                                          \
                  : FLOATS(patch_friction, levers) + (count)*ND_LANES)

ND_INLINE patch_constraint *constraint_of(const nd_contact_job *job, const nd_batch *batch) {
    return (patch_constraint *)(job->constraints + batch->constraint);
}

ND_INLINE patch_friction *friction_of(const nd_contact_job *job, const nd_batch *batch) {
    return (patch_friction *)(job->constraints + job->first_friction + batch->friction);
}

#endif
