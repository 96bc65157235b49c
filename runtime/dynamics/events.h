// The events phase of a tick, which reports the pairs that have begun or stopped touching.
#ifndef ND_EVENTS_H
#define ND_EVENTS_H

#include "workspace.h"

// Call this before a tick, to drop the last tick's events. Events that were raised between the two
// ticks stay, and are delivered with this tick's.
void nd_drop_delivered_events(nd_scene *scene);

// Call this before any body moves. It makes room for every event that the pairs could raise, and
// for `others` more.
bool nd_prepare_events(nd_tick tick, uint32_t others);

// Call this once the bodies have moved. It adds the contact and sensor events, and closes the
// tick's list.
void nd_find_events(nd_tick tick);

#endif
