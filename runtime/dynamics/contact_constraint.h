// The working data for a batch of contacts, ND_LANES wide. Only contact_kernel.c uses it.
//
// In a large world the solver is limited by memory bandwidth, so each pass reads as little as it
// can. Data that ND_STAGE_SOLVE does not need is in a separate record. Most manifolds have one
// point, and their records stop short of the fields that only several points need.
#ifndef ND_CONTACT_CONSTRAINT_H
#define ND_CONTACT_CONSTRAINT_H

#include "body_lanes.h"

typedef struct spatial_pair {
    lane_spatial a, b;
} spatial_pair;

// The non-penetration constraint of one contact point.
typedef struct point_constraint {
    nd_lane3 angular_a, angular_b; // The angular Jacobians: each lever arm crossed with the normal.
    nd_lane mass, impulse, gap; // The effective mass, the accumulated impulse and the current gap.
    // The change in normal speed at the next two points, in cyclic order, for a unit impulse at
    // this one.
    nd_lane coupling[2];
} point_constraint;

// The non-penetration constraints of a batch of manifolds.
typedef struct normal_constraint {
    uint32_t slot_a[ND_LANES], slot_b[ND_LANES];
    uint32_t read_only_a, read_only_b; // Bit i is set if lane i's body must not be written.
    // Bit i is set if lane i's nd_turning is not ND_TURNING_NONE, or is ND_TURNING_TOGETHER.
    uint16_t turning, turning_together;
    bool a_at_rest;   // Whether every A has slot 0, whose velocity is zero and need not be loaded.
    bool on_conveyor; // Whether any lane's manifold is on a conveyor.
    nd_lane3 mass_a, mass_b;           // Inverse masses, which are zero along a locked axis.
    nd_mask a_not_dynamic;             // The lanes whose body A is static or kinematic.
    nd_lane_sym3 inertia_a, inertia_b; // Inverse inertias, in world axes.
    nd_lane3 normal;
    point_constraint points[];
} normal_constraint;

// The friction constraints of a batch, and whatever else ND_STAGE_SOLVE does not need.
typedef struct friction_constraint {
    nd_lane3 tangent;      // The tangent u. The other tangent, v, is the normal crossed with u.
    nd_lane3 arm_a, arm_b; // From each centre of mass to the centre of friction.
    nd_lane friction;
    nd_lane slide_mass[3]; // The effective mass for sliding, a symmetric matrix: uu, uv, vv.
    nd_lane slide_impulse[2];
    nd_lane total_impulse; // The sum of the normal impulses of all substeps so far.
    nd_lane initial_gaps[ND_MAX_PATCH_POINTS];
    nd_lane twist_mass, twist_impulse;
    nd_lane twist_radii[ND_MAX_PATCH_POINTS]; // Each point's distance from the centre of friction.
} friction_constraint;

// The sizes of the two records for a number of points, in floats.
#define CONSTRAINT_FLOATS(count)                                                                   \
    ((count) == 1 ? FLOAT_OFFSET(normal_constraint, points[0].coupling)                            \
                  : FLOAT_OFFSET(normal_constraint, points) +                                      \
                        (count) * (int)(sizeof(point_constraint) / sizeof(float)))
#define FRICTION_FLOATS(count)                                                                     \
    ((count) == 1 ? FLOAT_OFFSET(friction_constraint, initial_gaps[1])                             \
                  : FLOAT_OFFSET(friction_constraint, twist_radii) + (count)*ND_LANES)

ND_INLINE normal_constraint *constraint_of(const nd_contact_job *job, const nd_batch *batch) {
    return (normal_constraint *)(job->constraints + batch->constraint);
}

ND_INLINE friction_constraint *friction_of(const nd_contact_job *job, const nd_batch *batch) {
    return (friction_constraint *)(job->constraints + job->first_friction + batch->friction);
}

#endif
