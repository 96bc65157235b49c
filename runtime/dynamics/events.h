// Turning the state of pairs after a tick into events.
#ifndef ND_EVENTS_H
#define ND_EVENTS_H

#include "workspace.h"

// Before a tick. Events that came about since the last one stay, to be delivered with this one's.
void nd_drop_delivered_events(nd_scene *scene);

// After it. If memory runs out, what has changed is reported after a later tick instead.
void nd_find_events(nd_tick tick);

#endif
