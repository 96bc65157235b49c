// Rolling resistance for cylinders that rest on a rim, or across each other.
//
// Such a cylinder often hangs between two points, and swings about the line through them with
// nothing sliding. Friction cannot slow that, so a pile of cylinders would never come to rest. A
// cylinder that rolls on its side meets no resistance, and nor does a wheel on a joint.
#ifndef ND_ROLLING_RESISTANCE_H
#define ND_ROLLING_RESISTANCE_H

#include "contact_kernel.h"

// A contact that resists the rotation of its bodies relative to each other.
typedef struct nd_rolling_contact {
    uint32_t slot_a, slot_b;
    float max_impulse; // The most angular impulse that it applies in one substep.
} nd_rolling_contact;

typedef ND_ARRAY(nd_rolling_contact) nd_rolling_contacts;

// Lists the resisting contacts of `count` awake bodies, whose slots `job` has. `contacts` must have
// room for one for each awake manifold.
void nd_list_rolling_contacts(const nd_scene *scene, const nd_contact_job *job,
                              const uint32_t *bodies, uint32_t count,
                              nd_rolling_contacts *contacts);

// Applies one substep of resistance.
void nd_resist_rolling(const nd_contact_job *job, const nd_rolling_contacts *contacts);

#endif
