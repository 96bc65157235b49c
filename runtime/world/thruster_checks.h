// The argument checks that the public calls for thrusters, hover rigs and flight controllers share.
#ifndef ND_THRUSTER_CHECKS_H
#define ND_THRUSTER_CHECKS_H

#include "thruster_store.h"

// Returns the record of a thruster, or fills in the error and returns NULL if the handle is stale.
nd_thruster_record *nd_find_thruster(const nd_world *world, nd_thruster thruster, nd_error *error);

// Checks that a thruster or a hover rig can be mounted on `body`, and makes room for one. Returns a
// generation for the new part, or fills in the error and returns 0.
uint32_t nd_prepare_mount(nd_world *world, nd_body body, nd_error *error);

// Checks that a rig or a flight controller on the body with index `body` may drive these thrusters.
bool nd_check_driven(const nd_world *world, uint32_t body, nd_thruster_driver driver,
                     const nd_thruster *thrusters, uint32_t count, nd_error *error);

// Moves a handle on to a driver's next thruster. A zeroed handle moves to the one at index `first`.
bool nd_next_driven(const nd_world *world, nd_thruster_driver driver, uint32_t first,
                    nd_thruster *thruster);

#endif
