// Restitution: makes the bodies that collided in a tick bounce apart, after its last substep.
#ifndef ND_RESTITUTION_H
#define ND_RESTITUTION_H

#include "contact_kernel.h"

// One point of an impact. Its speeds are along the normal, in m/s, and positive when it opens.
typedef struct nd_impact_point {
    nd_vec3 angular_a, angular_b; // The angular Jacobians: each lever arm crossed with the normal.
    float mass;                   // The effective mass.
    float gap;                    // The gap at the end of the tick, in metres, or 0 for an overlap.
    bool touching;
    // How much faster the point closed when it hit than when the tick began.
    float speed_gained;
    bool active;              // Whether the point takes part in the current solve.
    float target, impulse;    // The least speed that the current solve allows, and its impulse.
    nd_vec3 friction_impulse; // The friction's impulse on B in the current solve.
    float replay_impulse;     // The sum of the point's impulses in the replay.
} nd_impact_point;

// The working data of a manifold that bounced, or whose body was struck.
typedef struct nd_impact {
    uint32_t manifold, slot_a, slot_b;
    int count;          // Number of points.
    bool queued;        // Whether the impact is in the replay's next wave.
    float acceleration; // How fast gravity and forces raise the closing speed, in m/s^2.
    // The most that the points' impulses may add up to in a solve with friction.
    float max_impulse;
    nd_vec3 normal;
    nd_impact_point points[ND_MAX_PATCH_POINTS];
    nd_spatial_vector stopped[2]; // The velocities of A and B just before they bounce.
} nd_impact;

// The scratch memory of nd_apply_restitution.
typedef struct nd_impact_arrays {
    ND_ARRAY(nd_impact) impacts;
    nd_indices by_manifold; // Each manifold's index in `impacts`, or ND_NONE.
    nd_indices wave, next_wave;
} nd_impact_arrays;

// Makes room for a tick with `awake` awake manifolds. That is much memory, so none is set aside
// while no body bounces, and nd_apply_restitution must then not be called.
bool nd_reserve_impacts(nd_impact_arrays *arrays, const nd_scene *scene, uint32_t awake);
void nd_free_impacts(nd_impact_arrays *arrays);

// Applies the bounces of the `count` manifolds listed, which `job` has just solved. Each body's
// `free_velocity` must have been set to its velocity at the start of the tick, and is overwritten.
void nd_apply_restitution(nd_scene *scene, const nd_contact_job *job,
                          const nd_gyro_state *gyro_states, nd_impact_arrays *arrays,
                          const uint32_t *manifolds, uint32_t count);

#endif
