// The state of the water subsystem.
#ifndef ND_WATER_STORE_H
#define ND_WATER_STORE_H

#include "component_pool.h"
#include "subsystem.h"

typedef struct nd_water_store {
    nd_component_pool waters;
} nd_water_store;

extern const nd_subsystem nd_water_subsystem;

#endif
