// Flight controllers, which share a force and a torque among thrusters. A controller is destroyed
// with the body that it is on.
#ifndef NADIR_FLIGHT_H
#define NADIR_FLIGHT_H

#include "nadir/thruster.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_FLIGHTS 100000
#define ND_MAX_BODY_FLIGHTS 16 // Flight controllers on one body.

// A handle to a flight controller, with the same rules as nd_body.
typedef struct nd_flight {
    uint32_t index;
    uint32_t generation;
} nd_flight;

typedef struct nd_flight_settings {
    bool enabled; // If false, the controller holds its thrusters' throttles at 0.
} nd_flight_settings;

// Forces are in newtons, and torques in newton metres about the centre of mass. Both are in the
// body's frame.
typedef struct nd_flight_state {
    nd_body body;
    nd_vec3 demanded_force, demanded_torque;
    nd_vec3 force, torque; // What the thrusters gave in the last tick.
} nd_flight_state;

nd_flight_settings nd_flight_defaults(void);
// Mounts a controller on a dynamic body. It drives no thrusters until nd_flight_set_thrusters.
bool nd_flight_create(nd_world *world, nd_body body, const nd_flight_settings *settings,
                      nd_flight *flight, nd_error *error);
// Destroys a controller. Its thrusters remain, with their throttles set to 0.
bool nd_flight_destroy(nd_world *world, nd_flight flight, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_flight_get(const nd_world *world, nd_flight flight, nd_flight_settings *settings,
                   nd_flight_state *state, nd_error *error);
bool nd_flight_set(nd_world *world, nd_flight flight, const nd_flight_settings *settings,
                   nd_error *error);
// Iterates over a world's controllers, as nd_body_next does over its bodies.
bool nd_flight_next(const nd_world *world, nd_flight *flight);

// Asks for a force and a torque in every tick from now on. If the thrusters cannot give both, the
// torque comes first.
bool nd_flight_demand(nd_world *world, nd_flight flight, nd_vec3 force, nd_vec3 torque,
                      nd_error *error);

// Sets the thrusters that a controller drives, of which there can be ND_MAX_HOVER_THRUSTERS. Each
// must be on its body, be listed once, and not be driven by a rig or by another controller.
bool nd_flight_set_thrusters(nd_world *world, nd_flight flight, const nd_thruster *thrusters,
                             uint32_t count, nd_error *error);
// Iterates over a controller's thrusters, in the order in which they were set. Start with a zeroed
// handle.
bool nd_flight_next_thruster(const nd_world *world, nd_flight flight, nd_thruster *thruster);
// Returns the controller that drives a thruster, or all zeros.
nd_flight nd_thruster_get_flight(const nd_world *world, nd_thruster thruster);

#ifdef __cplusplus
}
#endif

#endif
