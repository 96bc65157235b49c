// Events: what happened during a tick, as a list to read after it.
#ifndef NADIR_EVENT_H
#define NADIR_EVENT_H

#include "nadir/joint.h"

#ifdef __cplusplus
extern "C" {
#endif

// A and B are the event's bodies `a` and `b`.
typedef enum nd_event_kind {
    ND_EVENT_CONTACT,       // A and B began to touch.
    ND_EVENT_SEPARATE,      // A and B stopped touching, or one was destroyed.
    ND_EVENT_ENTER,         // B began to overlap the sensor A.
    ND_EVENT_LEAVE,         // B stopped overlapping the sensor A, or one was destroyed.
    ND_EVENT_BREAK,         // A joint between A and B broke.
    ND_EVENT_JUMP,          // The character A jumped.
    ND_EVENT_LAND,          // The character A landed on B.
    ND_EVENT_CRUSH,         // B began to crush the character A, which has no way out.
    ND_EVENT_FIELD_CHANGE,  // A different field, or no field, now acts on A.
    ND_EVENT_PLANET_CHANGE, // A field of a different planet now acts on A.
    ND_EVENT_LOST,          // A has had no gravity for the world's `lost_in_space_time`.
    ND_EVENT_OUT_OF_BOUNDS, // A's centre has left the world's `bounds`.
    // The character A ran into B, or landed on it, and has `report_impacts` set. A dynamic body
    // that the solver stops or pushes raises only ND_EVENT_CONTACT.
    ND_EVENT_IMPACT,
} nd_event_kind;

typedef struct nd_event {
    nd_event_kind kind;
    nd_body a, b;   // These handles may be stale by the time that the event is read.
    nd_joint joint; // For ND_EVENT_BREAK: the joint that broke.
    // The point, the normal and the impulse are for ND_EVENT_CONTACT and ND_EVENT_IMPACT.
    nd_point point;
    nd_vec3 normal; // Points from A toward B.
    float impulse;  // The impulse of the whole impact along the normal, in N s.
    float speed;    // For ND_EVENT_LAND: the speed of the fall relative to B, in m/s.
    // For a change of field or planet: the generations of the old and the new one, or 0 for none. A
    // field that has no planet stands for its own planet.
    uint32_t from, to;
    // For ND_EVENT_CONTACT and ND_EVENT_IMPACT: the pieces of A and B that met. See
    // nd_body_describe_subshape.
    uint32_t subshape_a, subshape_b;
} nd_event;

// Turns event reporting on or off. It is off in a new world, because tracking contacts and sensors
// takes time. It has no effect on motion.
void nd_world_report_events(nd_world *world, bool on);

// Forgets which bodies are touching or out of bounds, as if reporting had been off until now. They
// are then reported again, for a listener that has just joined.
void nd_world_restart_events(nd_world *world);

// Points `*events` at the events of the last tick, and returns how many there are. Their order is
// the same in every run. The list is valid until the world is next changed.
uint32_t nd_world_events(const nd_world *world, const nd_event **events);

#ifdef __cplusplus
}
#endif

#endif
