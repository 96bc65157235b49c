// A vessel: a dynamic body that a character stands on, such as a raft, together with the bodies
// that are jointed to it and those that it rests on with friction.
#ifndef ND_VESSEL_H
#define ND_VESSEL_H

#include "scene.h"

#define ND_MAX_VESSEL_BODIES 32

typedef struct nd_vessel {
    // Whether a joint or friction holds it to something that is not dynamic. One with more bodies
    // than the list holds counts as anchored too.
    bool anchored;
    int count;
    uint32_t bodies[ND_MAX_VESSEL_BODIES];
} nd_vessel;

// Finds the vessel under a character that stands on `ground`, which must be dynamic and awake.
void nd_find_vessel(const nd_scene *scene, uint32_t ground, nd_vec3 up, nd_vessel *vessel);

// Whether `body` is part of a vessel, or touches it directly or through other dynamic bodies.
bool nd_is_aboard(const nd_scene *scene, const nd_vessel *vessel, uint32_t body);

// Adds a body to a vessel, unless it is there already.
void nd_add_to_vessel(nd_vessel *vessel, uint32_t body);

// An impulse, with its moment about some origin.
typedef struct nd_wrench {
    nd_vec3 linear, angular;
} nd_wrench;

// A vessel taken as one rigid body. An impulse on that changes the total momentum without moving
// any part relative to another, so it cannot fling a light part.
typedef struct nd_vessel_mass {
    nd_point origin;
    nd_vec3 center; // The centre of mass, relative to the origin.
    float mass;
    nd_sym3 inverse_inertia; // For a mass of 1 kg.
} nd_vessel_mass;

// Adds up the vessel's bodies, and a rider of `rider_mass` kilograms at `origin`.
nd_vessel_mass nd_weigh_vessel(const nd_scene *scene, const nd_vessel *vessel, nd_point origin,
                               float rider_mass);

// Applies a wrench about the mass's origin: at once if `instant` is set, and otherwise evenly over
// the coming tick. Returns the change of velocity at the origin.
nd_vec3 nd_push_vessel(nd_scene *scene, const nd_vessel *vessel, const nd_vessel_mass *mass,
                       nd_wrench wrench, bool instant);

#endif
