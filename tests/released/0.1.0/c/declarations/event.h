// Checks what nadir/event.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_EVENT_H
#define RELEASED_EVENT_H

#include "joint.h"

TYPE(enum, nd_event_kind);
VALUE(ND_EVENT_CONTACT, 0);
VALUE(ND_EVENT_SEPARATE, 1);
VALUE(ND_EVENT_ENTER, 2);
VALUE(ND_EVENT_LEAVE, 3);
VALUE(ND_EVENT_BREAK, 4);
VALUE(ND_EVENT_JUMP, 5);
VALUE(ND_EVENT_LAND, 6);
VALUE(ND_EVENT_CRUSH, 7);
VALUE(ND_EVENT_FIELD_CHANGE, 8);
VALUE(ND_EVENT_PLANET_CHANGE, 9);
VALUE(ND_EVENT_LOST, 10);
VALUE(ND_EVENT_OUT_OF_BOUNDS, 11);

FIRST_FIELD(nd_event, kind, nd_event_kind);
NEXT_FIELD(nd_event, kind, a, nd_body);
NEXT_FIELD(nd_event, a, b, nd_body);
NEXT_FIELD(nd_event, b, joint, nd_joint);
NEXT_FIELD(nd_event, joint, point, nd_point);
NEXT_FIELD(nd_event, point, normal, nd_vec3);
NEXT_FIELD(nd_event, normal, impulse, float);
NEXT_FIELD(nd_event, impulse, speed, float);
NEXT_FIELD(nd_event, speed, from, uint32_t);
NEXT_FIELD(nd_event, from, to, uint32_t);

FUNCTION(void, nd_world_report_events, (nd_world *, bool));
FUNCTION(uint32_t, nd_world_events, (const nd_world *, const nd_event **));

#endif
