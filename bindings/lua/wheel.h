// The wheel type.
#ifndef SCRIPT_WHEEL_H
#define SCRIPT_WHEEL_H

#include "component.h"

// The kind to pass to script_check_component, to read a wheel.
extern const script_component_kind *const script_wheel_kind;

#endif
