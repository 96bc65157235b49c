// Finds the ground that each of a hull's wheels will run over in the coming tick.
#ifndef ND_WHEEL_GROUND_H
#define ND_WHEEL_GROUND_H

#include "wheel_contact.h"

// Fills in the ground of each of the hull's contacts, whose `wheel` and `share` must be set, and
// marks the hull's pairs. It changes nothing else, so hulls can be done in parallel.
void nd_find_wheel_ground(nd_scene *scene, nd_hull *hull);

#endif
