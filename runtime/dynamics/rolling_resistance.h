// Rolling resistance: a torque against the rotation of a body relative to what it rests on.
//
// The torque is at most c N r, for the coefficient c, the normal force N and the rolling radius r.
// A contact's coefficient is the larger `rolling_resistance` of its two bodies or surfaces.
//
// A cylinder on a rim, or on other loose bodies, has a coefficient of at least 2%. Such a cylinder
// often hangs between two points, and swings about the line through them with nothing sliding.
// Friction cannot slow that, so a pile of cylinders would never come to rest. A cylinder that rolls
// on its side along the ground has no such minimum, and nor does a wheel on a joint.
//
// A cylinder that is wedged, between several such contacts or against another loose cylinder, has a
// much higher coefficient while it turns slowly. Otherwise it may creep for seconds, and then bring
// down part of the pile.
#ifndef ND_ROLLING_RESISTANCE_H
#define ND_ROLLING_RESISTANCE_H

#include "contact_kernel.h"

// A manifold whose load resists the rolling of one of its bodies.
typedef struct nd_rolling_load {
    nd_impulse_location impulses;
    int points;
    float arm; // The coefficient times the rolling radius, in metres.
} nd_rolling_load;

// A constraint that resists the rotation of a body relative to the one that presses it hardest.
typedef struct nd_rolling_contact {
    uint32_t body;
    uint32_t slot, other_slot;
    uint32_t first_load, end_load; // The constraint's range in `loads`.
    // The angular impulse in one substep that a cylinder's minimum coefficient allows, besides.
    float base_impulse;
    nd_vec3 impulse; // The accumulated angular impulse on the body.
} nd_rolling_contact;

// The scratch memory of one tick.
typedef struct nd_rolling {
    ND_ARRAY(nd_rolling_contact) contacts;
    ND_ARRAY(nd_rolling_load) loads;
    // For nd_contact_job. It is indexed by manifold, or empty if no body has a coefficient.
    ND_ARRAY(nd_impulse_location) locations;
} nd_rolling;

// Makes room for a tick with this many awake bodies. Returns false if memory runs out.
bool nd_reserve_rolling(nd_rolling *rolling, const nd_scene *scene, uint32_t bodies);
void nd_free_rolling(nd_rolling *rolling);

// Lists and warm-starts the constraints of `count` awake bodies, once `job` has prepared their
// contacts.
void nd_prepare_rolling(nd_scene *scene, const nd_contact_job *job, const uint32_t *bodies,
                        uint32_t count, nd_rolling *rolling);

// Solves the constraints once, and saves their torques in the bodies.
void nd_resist_rolling(nd_scene *scene, const nd_contact_job *job, nd_rolling *rolling);

#endif
