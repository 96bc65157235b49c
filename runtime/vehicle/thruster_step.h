// The thrusters' phase of a tick: rigs set their throttles, and then all of them push.
#ifndef ND_THRUSTER_STEP_H
#define ND_THRUSTER_STEP_H

#include "hover_controller.h"
#include "workspace.h"

// Scratch memory.
typedef struct nd_thrust_work {
    ND_ARRAY(nd_hover_job) jobs;
    ND_ARRAY(nd_actuator) actuators;
    ND_ARRAY(float) rates;
} nd_thrust_work;

void nd_thrust_work_free(nd_thrust_work *work);

// Fails only for lack of memory. If the tick is taken again, it does not push twice.
bool nd_apply_thrust(nd_tick tick, nd_thruster_store *hangar, nd_thrust_work *work);

#endif
