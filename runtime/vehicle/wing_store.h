// The state of the wing subsystem.
#ifndef ND_WING_STORE_H
#define ND_WING_STORE_H

#include "component_pool.h"
#include "subsystem.h"

typedef struct nd_wing_store {
    nd_component_pool wings;
} nd_wing_store;

extern const nd_subsystem nd_wing_subsystem;

#endif
