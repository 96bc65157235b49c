// The joint kernel, which is the joint solver's inner loops, and the records that it reads.
//
// joint_kernel.c is compiled once for each SIMD width, as the contact kernel is.
#ifndef ND_JOINT_KERNEL_H
#define ND_JOINT_KERNEL_H

#include "contact_kernel.h"
#include "linkage_pattern.h"

// The most speed with which a position error is corrected, in m/s or rad/s.
#define ND_MAX_CORRECTION 10.0f
// Joints that cannot all be satisfied, such as a chain that kinematic bodies pull apart, can
// diverge. No valid impulse changes a velocity by this much, in m/s or rad/s.
#define ND_DIVERGED_SPEED 1e8f

// Passes over a mesh in each stage. A net's plain ball joints settle in fewer.
#define ND_MESH_PASSES 6
#define ND_POINT_PASSES 2

// A body that has a joint. Unlike a contact, a joint follows its bodies' rotations through the
// tick. The kernel loads this four floats at a time, so the order of the fields matters.
typedef struct nd_joint_body {
    nd_quat rotation;
    nd_inverse_mass mass; // For that rotation.
    nd_vec3 turn;         // The body's angular displacement when `rotation` was last updated.
    // The inverse mass, if the body's inertia turns with it. Otherwise 0, and the tensors are
    // unset.
    float inertia_scale;
    _Alignas(16) nd_sym3 tensor; // The inertia for 1 kg, in the body's axes.
    float asymmetry;             // See nd_inertia.
    _Alignas(16) nd_sym3 inverse;
} nd_joint_body;

// Linkages of one pattern, which are solved together, one in each SIMD lane.
typedef struct nd_linkage_batch {
    const struct nd_joint_kernel *kernel;
    size_t memory;         // Where the batch's working data starts, in bytes.
    uint32_t pattern;      // An index into the job's `patterns`.
    uint32_t first_member; // Where its joints start in `members`, one linkage after another.
    uint32_t used;         // Number of lanes in use.
    // Whether each lane is one joint of a mesh, which is a linkage too dense to solve directly.
    bool in_mesh;
    bool of_points; // Whether those are ball joints with no other rows: see point_joints.h.
    uint8_t passes; // In each stage.
} nd_linkage_batch;

typedef enum nd_joint_stage {
    ND_JOINTS_LOAD,  // Read the joints and their bodies, as the tick begins.
    ND_JOINTS_SOLVE, // Find the velocities with which the bodies move through a substep.
    ND_JOINTS_RELAX, // Make the velocities fit the poses that the bodies have moved to.
} nd_joint_stage;

// All that the kernel reads and writes during a tick.
typedef struct nd_joint_job {
    nd_scene *scene;
    const nd_contact_job *contacts; // For its arrays that are indexed by slot, and its substep.
    nd_joint_body *bodies;          // Indexed by slot.
    const nd_pattern_store *store;
    const nd_linkage_pattern *patterns;
    const uint32_t *members;
    char *memory;

    nd_joint_stage stage;
    int pass;            // Counts from 0 in each stage.
    bool after_contacts; // Whether this is the solving stage's extra pass: see
                         // nd_solve_struck_joints.
    int substeps_left;   // Number of substeps through which the bodies have yet to move.
    // How a mesh's joints give under load.
    nd_softness linear_softness, angular_softness;
} nd_joint_job;

static inline bool nd_is_first_pass(const nd_joint_job *job) {
    return job->pass == 0 && !job->after_contacts;
}

static inline bool nd_is_last_pass(const nd_joint_job *job, const nd_linkage_batch *batch) {
    return job->pass == batch->passes - 1 && !job->after_contacts;
}

// One build of the kernel.
typedef struct nd_joint_kernel {
    uint32_t lanes;
    // Returns the size of a batch's working data, which is a whole number of cache lines.
    size_t (*bytes)(const nd_linkage_batch *batch, const nd_linkage_pattern *pattern);
    void (*run)(const nd_joint_job *job, const nd_linkage_batch *batch);
    // Turns the listed bodies by what their displacements have gained, and applies `time` seconds
    // of gyroscopic torque.
    void (*turn_bodies)(const nd_joint_job *job, const uint32_t *bodies, uint32_t count,
                        float time);
} nd_joint_kernel;

extern const nd_joint_kernel nd_joint_kernel_1, nd_joint_kernel_4, nd_joint_kernel_8,
    nd_joint_kernel_16;

#endif
