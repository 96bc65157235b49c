// The hover rig's law: from what it senses to its thrusters' throttles.
#ifndef ND_HOVER_CONTROLLER_H
#define ND_HOVER_CONTROLLER_H

#include "control_allocation.h"
#include "thruster_store.h"

// Beside its thrusters, a rig has a stabiliser for pitch, one for roll, and a magnet.
#define ND_EXTRA_ACTUATORS 3

typedef struct nd_hover_job {
    nd_hover_rig *rig;
    nd_actuator *actuators; // Scratch: one for each thruster, and the extras.
    float *gap_rates;       // Scratch: one for each thruster.

    // The results, besides its throttles.
    nd_velocity acceleration; // From its stabiliser and magnet.
    float carried;            // How much of its lift is weight, in m/s^2.

} nd_hover_job;

nd_pid_gains nd_hover_gains(const nd_scene *scene, const nd_hover_settings *settings);

// It writes only to the job, the rig and the rig's thrusters.
void nd_run_hover_rig(const nd_scene *scene, nd_thruster_store *store, nd_hover_job *job);

#endif
