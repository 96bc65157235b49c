// Sleeping and waking. An island is a set of dynamic bodies joined by manifolds or joints,
// and it sleeps and
// wakes as one.
#ifndef ND_ISLAND_H
#define ND_ISLAND_H

#include "workspace.h"

// Wakes a body and its island. A kinematic body wakes every island that touches it.
void nd_wake(nd_scene *scene, uint32_t body);

// Takes a body out of the tick. For a dynamic body, the rest of its island must follow.
void nd_put_to_sleep(nd_scene *scene, uint32_t body);

// After the solver, puts to sleep the islands whose bodies have all rested.
void nd_sleep_islands(nd_tick tick);

#endif
