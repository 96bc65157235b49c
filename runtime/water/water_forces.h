// Works out the buoyancy and the drag on one body.
#ifndef ND_WATER_FORCES_H
#define ND_WATER_FORCES_H

#include "water_store.h"

// The water's effect on a body through one tick, in world axes and about its centre of mass.
typedef struct nd_water_load {
    nd_vec3 force, torque;
    nd_vec3 buoyancy, center; // The part of `force` that is buoyancy, and the centre of buoyancy.
    // The mass and the inertia that a body needs for this load to be stable when it is held fixed
    // through the tick. They grow with the load's stiffness and damping.
    float stable_mass;
    nd_sym3 stable_inertia;
    float displaced_mass;
    bool at_surface; // Whether the surface cuts the body.
    bool in_current; // Whether any of the water round the body is moving.
    bool in_waves;   // Whether waves can reach the body, even if it is dry now.
} nd_water_load;

// A character's controller does its own swimming.
static inline bool nd_feels_water(const nd_rigid_body *body) {
    return nd_is_dynamic(body) && body->character == ND_NONE;
}

nd_water_load nd_find_water_load(const nd_water_store *store, const nd_scene *scene, uint32_t body);

#endif
