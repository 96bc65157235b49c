// The contact solver's inner loops, and the records they read. One source is built for each width.
#ifndef ND_CONTACT_KERNEL_H
#define ND_CONTACT_KERNEL_H

#include "scene.h"

// The records of a body during a tick. The kernel loads them four floats at a time.

// A velocity, or a displacement since the tick began with its turn as a rotation vector.
typedef struct nd_spatial_vector {
    _Alignas(16) nd_vec3 linear;
    _Alignas(16) nd_vec3 angular;
} nd_spatial_vector;

// In world axes, held fixed through the tick.
typedef struct nd_inverse_mass {
    float xx, yy, zz, mass;
    float xy, xz, yz;
    int32_t locked; // Bits 0 to 2: the axes along which `mass` counts as 0.
} nd_inverse_mass;

// What moves a body besides its contacts: in each substep, velocity = velocity * keep + push.
typedef struct nd_integration_terms {
    nd_spatial_vector free; // Its velocity after that, before this substep's contacts acted.
    nd_vec3 push;
    float keep;
    nd_vec3 angular_push;
    float angular_keep;
} nd_integration_terms;

// A body that spins fast and unevenly enough to need its gyroscopic torque in every substep.
typedef struct nd_gyro_state {
    const nd_shape *shape; // NULL for any other body.
    nd_quat rotation;
} nd_gyro_state;

// Manifolds of one group, one to a lane.
typedef struct nd_batch {
    uint32_t first;                // In the sorted list of manifolds.
    uint32_t constraint, friction; // Where its two records start, in floats.
    uint16_t used;                 // Lanes.
    uint16_t points;
} nd_batch;

// A spring and damper as a soft constraint, for one substep.
typedef struct nd_softness {
    float bias_rate, mass_scale, impulse_scale;
} nd_softness;

// The implicit Euler step of a spring and damper (Catto, Soft Constraints, 2011).
static inline nd_softness nd_make_softness(float frequency, float damping_ratio, float substep) {
    float omega = 2 * (float)ND_PI * frequency;
    float damping = 2 * damping_ratio + substep * omega;
    float stiffness = substep * omega * damping;
    return (nd_softness){omega / damping, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

typedef enum nd_stage {
    ND_STAGE_PREPARE, // Build the constraints and apply last tick's impulses.
    ND_STAGE_SOLVE,   // Soft contacts, which push overlapping bodies apart.
    ND_STAGE_RELAX,   // Rigid contacts, which take back the speed that pushing added; and friction.
    ND_STAGE_FINISH,  // Relax, then save the impulses and gaps in the manifolds.
    ND_STAGE_RESTITUTION,
} nd_stage;

typedef struct nd_contact_job {
    nd_stage stage;
    const nd_batch *batches;
    const uint32_t *sorted; // Manifold numbers.
    nd_manifold *manifolds;
    const uint32_t *slots;
    nd_spatial_vector *velocities, *displacements;
    nd_inverse_mass *masses;
    nd_integration_terms *drives;
    float *constraints;
    uint32_t first_friction; // Among those floats.
    bool outgrows_cache;
    uint32_t color_end; // Of the batches that are being run, on any thread.
    float *pushes;      // By manifold, or NULL.
    float inverse_substep;
    nd_softness between_bodies, against_ground;
    atomic_bool bounces; // Set by ND_STAGE_PREPARE if ND_STAGE_RESTITUTION has anything to do.
} nd_contact_job;

typedef struct nd_contact_kernel {
    uint32_t lanes;
    // The sizes of a batch's two records, by its points less one.
    uint32_t constraint_floats[ND_PATCH_POINTS], friction_floats[ND_PATCH_POINTS];
    void (*run)(nd_contact_job *job, uint32_t first_batch, uint32_t end_batch);
} nd_contact_kernel;

extern const nd_contact_kernel nd_contact_kernel_1, nd_contact_kernel_4, nd_contact_kernel_8,
    nd_contact_kernel_16;

#endif
