// The state of the wheel subsystem.
#ifndef ND_WHEEL_STORE_H
#define ND_WHEEL_STORE_H

#include "component_pool.h"
#include "subsystem.h"

typedef struct nd_wheel_store {
    nd_component_pool wheels;
} nd_wheel_store;

extern const nd_subsystem nd_wheel_subsystem;

#endif
