// The state of the wing subsystem: a world's wings, and its air.
#ifndef ND_WING_STORE_H
#define ND_WING_STORE_H

#include "component_pool.h"
#include "nadir/wing.h"
#include "subsystem.h"

// The density of air at sea level, in kg/m^3.
#define ND_DEFAULT_AIR_DENSITY 1.225f

typedef struct nd_wing_record {
    nd_component_header header;
    nd_wing_settings settings;
    nd_wing_state state;

    // The rest is about the body, and is kept only in its oldest wing.

    // The velocity that the body will have after this tick if nothing holds it. The angular part is
    // in the body's frame. It is valid from the wings' phase of a tick until the solver has run.
    nd_velocity free_velocity;
    bool has_free_velocity;
    nd_velocity reaction; // How far the body ended from that in the last tick, in its own frame.
} nd_wing_record;

typedef struct nd_wing_store {
    nd_component_pool wings;
    nd_air air;
    uint64_t next_tick; // The first tick whose forces have not been applied yet.
    // Scratch memory, which is not copied. The jobs point into the panels.
    ND_ARRAY(struct nd_wing_job) jobs;
    ND_ARRAY(struct nd_wing_panel) panels;
} nd_wing_store;

extern const nd_subsystem nd_wing_subsystem;

static inline nd_wing_record *nd_wing_at(const nd_wing_store *store, uint32_t index) {
    return nd_component_at(&store->wings, index);
}

#endif
