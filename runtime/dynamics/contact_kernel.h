// The contact kernel, which is the contact solver's inner loops, and the records that it reads.
//
// contact_kernel.c is compiled once for each SIMD width. It loads the records of bodies four floats
// at a time, so the order of their fields matters.
#ifndef ND_CONTACT_KERNEL_H
#define ND_CONTACT_KERNEL_H

#include "scene.h"

// A body's velocity, or its displacement since the tick began. A rotation is a rotation vector.
typedef struct nd_spatial_vector {
    _Alignas(16) nd_vec3 linear;
    _Alignas(16) nd_vec3 angular;
} nd_spatial_vector;

// A body's inverse mass and inverse inertia, in world axes. They are fixed through the tick.
typedef struct nd_inverse_mass {
    float xx, yy, zz, mass;
    float xy, xz, yz;
    int32_t locked; // Bits 0 to 2: the axes along which `mass` counts as 0.
} nd_inverse_mass;

// Returns the change in a body's velocity for a linear and an angular impulse.
static inline nd_spatial_vector nd_velocity_change(const nd_inverse_mass *m, nd_vec3 linear,
                                                   nd_vec3 angular) {
    nd_sym3 inertia = {m->xx, m->yy, m->zz, m->xy, m->xz, m->yz};
    return (nd_spatial_vector){nd_zero_locked_axes(nd_scale(linear, m->mass), (uint8_t)m->locked),
                               nd_sym_apply(&inertia, angular)};
}

// Axis locks can leave a body almost unable to move along a normal. If its response is under this
// fraction of what it would be with no locks, the contact is dropped, because the impulse would be
// enormous.
#define ND_MIN_RESPONSE 1e-4f

// The effect of gravity, forces and drag on a body in each substep:
// new velocity = velocity * scale + increment.
typedef struct nd_integration_terms {
    nd_spatial_vector free_velocity; // The result in this substep, before contacts and joints act.
    nd_vec3 linear_increment;
    float linear_scale;
    nd_vec3 angular_increment;
    float angular_scale;
} nd_integration_terms;

// The state of a body that spins fast and unevenly enough to need its gyroscopic torque in every
// substep.
typedef struct nd_gyro_state {
    const nd_inertia *inertia; // NULL for any other body.
    nd_quat rotation;          // The body's rotation at the current substep.
} nd_gyro_state;

// A batch of manifolds of one group, which are solved together, one in each SIMD lane.
typedef struct nd_batch {
    uint32_t first; // Where the batch starts in the sorted list of manifolds.
    // Where the batch's normal and friction constraints start, in floats.
    uint32_t constraint, friction;
    uint16_t used;   // Number of lanes in use.
    uint16_t points; // Number of points in each manifold.
} nd_batch;

// The coefficients that make a constraint act as a damped spring over one substep.
typedef struct nd_softness {
    float bias_rate, mass_scale, impulse_scale;
} nd_softness;

// Derives a softness from the implicit Euler step of a damped spring (Catto, Soft Constraints,
// 2011). `frequency` is in Hz.
static inline nd_softness nd_make_softness(float frequency, float damping_ratio, float substep) {
    float omega = 2 * (float)ND_PI * frequency;
    float damping = 2 * damping_ratio + substep * omega;
    float stiffness = substep * omega * damping;
    return (nd_softness){omega / damping, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

// The passes that the kernel can make over the contacts.
typedef enum nd_stage {
    ND_STAGE_PREPARE, // Build the constraints, and warm-start from the last tick's impulses.
    ND_STAGE_SOLVE,   // Solve soft contacts, which push overlapping bodies apart.
    ND_STAGE_RELAX,   // Solve friction, and rigid contacts to remove the speed of that push.
    ND_STAGE_FINISH,  // Relax, then save the impulses and gaps in the manifolds.
} nd_stage;

// Where the accumulated normal impulses of a manifold's points are during a tick.
typedef struct nd_impulse_location {
    const float *first;
    ptrdiff_t stride; // From one point's impulse to the next, in floats.
} nd_impulse_location;

// All that the kernel reads and writes during a tick.
typedef struct nd_contact_job {
    nd_stage stage;
    const nd_batch *batches;
    const uint32_t *sorted; // The indices of the awake manifolds, sorted by group.
    nd_manifold *manifolds;
    const nd_manifold_surfaces *manifold_surfaces; // NULL if no body has had a surface.
    const uint32_t *slots;                         // Each body's index in the next four arrays.
    nd_spatial_vector *velocities, *displacements;
    nd_inverse_mass *masses;
    nd_integration_terms *integration;
    float *constraints;
    uint32_t first_friction; // Where the friction constraints start in `constraints`.
    // Whether the constraints are too large for the cache, so that prefetching pays.
    bool exceeds_cache;
    uint32_t color_end;    // Where the batches of the current colour end.
    float *total_impulses; // Receives each manifold's normal impulse over the tick, or is NULL.
    // Receives each manifold's entry in ND_STAGE_PREPARE, or is NULL.
    nd_impulse_location *impulse_locations;
    float substep, inverse_substep;
    nd_softness between_bodies, against_ground;
    atomic_bool any_restitution; // Whether ND_STAGE_PREPARE found any contact that may bounce.
} nd_contact_job;

// Returns the slot that holds the velocity of a manifold's body A.
static inline uint32_t nd_slot_a(const nd_contact_job *job, const nd_manifold *manifold) {
    return manifold->surface_slot != 0 ? manifold->surface_slot : job->slots[manifold->a];
}

// One build of the kernel.
typedef struct nd_contact_kernel {
    uint32_t lanes;
    // The sizes of a batch's normal and friction constraints, indexed by its point count minus one.
    uint32_t constraint_floats[ND_MAX_PATCH_POINTS], friction_floats[ND_MAX_PATCH_POINTS];
    void (*run)(nd_contact_job *job, uint32_t first_batch, uint32_t end_batch);
} nd_contact_kernel;

extern const nd_contact_kernel nd_contact_kernel_1, nd_contact_kernel_4, nd_contact_kernel_8,
    nd_contact_kernel_16;

#endif
