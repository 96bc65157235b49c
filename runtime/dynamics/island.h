// Sleeping and waking. An island is a set of dynamic bodies joined by manifolds or joints,
// and it sleeps and
// wakes as one.
#ifndef ND_ISLAND_H
#define ND_ISLAND_H

#include "workspace.h"

// Wakes a body and its island. A kinematic body wakes every island that touches it.
void nd_wake(nd_scene *scene, uint32_t body);

// Last in a tick: puts to sleep kinematic bodies that have stopped, and islands that have rested.
void nd_sleep_islands(nd_tick tick);

#endif
