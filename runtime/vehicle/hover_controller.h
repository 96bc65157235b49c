// The hover rig's controller, which turns what its rays sense into its thrusters' throttles.
#ifndef ND_HOVER_CONTROLLER_H
#define ND_HOVER_CONTROLLER_H

#include "control_allocation.h"
#include "thruster_store.h"

// Besides its thrusters, a rig has three actuators: a pitch stabiliser, a roll stabiliser and a
// magnet.
#define ND_EXTRA_ACTUATORS 3

// The working data of one rig in one tick.
typedef struct nd_hover_job {
    nd_hover_rig *rig;
    nd_actuator *actuators; // Scratch memory: one for each thruster, and then the extra ones.
    float *gap_rates;       // Scratch memory: how fast each thruster's gap is growing, in m/s.

    // These are results, as the throttles are.
    nd_velocity acceleration; // What the stabiliser and the magnet add, in the body's frame.
    nd_vec3 side_thrust;    // The part of that acceleration which cancels a tilt on curved ground.
    nd_quat rotation;       // The body's nd_thrust_rotation.
    float supported_weight; // The part of the lift that holds up weight, in m/s^2.
} nd_hover_job;

// Returns the rotation at which forces that turn with a body are applied in the coming tick.
//
// A force is constant through a tick of length t, which has substeps of length h. Taking it at the
// rotation that the body has after (t - h) / 2 makes the tick a leapfrog step, as it is for
// gravity. At the start of the tick, the thrust that holds a body on a circle would also speed it
// up.
static inline nd_quat nd_thrust_rotation(const nd_scene *scene, const nd_rigid_body *body) {
    return nd_extrapolate_pose(body, (scene->dt - scene->substep) / 2).rotation;
}

// Returns the gains that give the settings' frequency and damping at the scene's tick rate.
nd_pid_gains nd_hover_gains(const nd_scene *scene, const nd_hover_settings *settings);

// Runs one rig for one tick. It writes only to the job, the rig and the rig's thrusters, so threads
// may run different rigs at once.
void nd_run_hover_rig(const nd_scene *scene, nd_thruster_store *store, nd_hover_job *job);

#endif
