// Rolling resistance for cylinders that rest on a rim, or on other loose bodies.
//
// Such a cylinder often hangs between two points, and swings about the line through them with
// nothing sliding. Friction cannot slow that, so a pile of cylinders would never come to rest. A
// cylinder that rolls on its side along the ground meets no resistance, and nor does a wheel on a
// joint.
#ifndef ND_ROLLING_RESISTANCE_H
#define ND_ROLLING_RESISTANCE_H

#include "contact_kernel.h"

// A constraint that resists the rotation of a cylinder relative to the body that presses it
// hardest.
typedef struct nd_rolling_contact {
    uint32_t body; // The cylinder.
    uint32_t slot, other_slot;
    float max_impulse; // The most angular impulse that it applies in one substep.
    nd_vec3 impulse;   // The accumulated angular impulse on the cylinder.
} nd_rolling_contact;

typedef ND_ARRAY(nd_rolling_contact) nd_rolling_contacts;

// Lists and warm-starts the constraints of `count` awake bodies, whose slots `job` has. `contacts`
// must have room for one for each body.
void nd_prepare_rolling(nd_scene *scene, const nd_contact_job *job, const uint32_t *bodies,
                        uint32_t count, nd_rolling_contacts *contacts);

// Solves the constraints once, and saves their torques in the cylinders.
void nd_resist_rolling(nd_scene *scene, const nd_contact_job *job, nd_rolling_contacts *contacts);

#endif
