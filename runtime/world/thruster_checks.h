// The argument checks that the public calls for thrusters and for hover rigs share.
#ifndef ND_THRUSTER_CHECKS_H
#define ND_THRUSTER_CHECKS_H

#include "thruster_store.h"

// Returns the record of a thruster, or fills in the error and returns NULL if the handle is stale.
nd_thruster_record *nd_find_thruster(const nd_world *world, nd_thruster thruster, nd_error *error);

// Checks that a thruster or a hover rig can be mounted on `body`, and makes room for one. Returns a
// generation for the new part, or fills in the error and returns 0.
uint32_t nd_prepare_mount(nd_world *world, nd_body body, nd_error *error);

#endif
