// The flight controller, which turns a demand for a force and a torque into throttles.
#ifndef ND_FLIGHT_CONTROLLER_H
#define ND_FLIGHT_CONTROLLER_H

#include "thrust_allocation.h"
#include "thruster_store.h"

// The working data of one controller in one tick.
typedef struct nd_flight_job {
    nd_flight_record *flight;
    nd_thrust_share *shares; // Scratch memory: one for each thruster.
} nd_flight_job;

// Sets the throttles of a controller's thrusters. It writes only to those and to the job, so
// threads may run different controllers at once.
void nd_run_flight(const nd_scene *scene, nd_thruster_store *store, const nd_flight_job *job);

#endif
