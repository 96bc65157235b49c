// The thruster type.
#ifndef SCRIPT_THRUSTER_H
#define SCRIPT_THRUSTER_H

#include "component.h"

// The kind to pass to script_check_component, to read a thruster.
extern const script_component_kind script_thruster_kind;

#endif
