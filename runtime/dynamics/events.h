// Turning the state of pairs after a tick into events.
#ifndef ND_EVENTS_H
#define ND_EVENTS_H

#include "workspace.h"

// Before a tick. Events that came about since the last one stay, to be delivered with this one's.
void nd_drop_delivered_events(nd_scene *scene);

// Before any body moves: makes room for all that the pairs can raise, and for `others`.
bool nd_prepare_events(nd_tick tick, uint32_t others);

// After the tick.
void nd_find_events(nd_tick tick);

#endif
