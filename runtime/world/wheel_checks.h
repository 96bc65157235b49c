// The check of a wheel's handle, which the public functions of drivetrains make too.
#ifndef ND_WHEEL_CHECKS_H
#define ND_WHEEL_CHECKS_H

#include "component_checks.h"

// Returns the record of a wheel, or NULL if the handle is stale.
nd_wheel_record *nd_find_wheel(const nd_world *world, nd_wheel wheel, nd_error *error);

#endif
