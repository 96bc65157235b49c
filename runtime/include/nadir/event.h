// What happened in a tick, to be read after it.
#ifndef NADIR_EVENT_H
#define NADIR_EVENT_H

#include "nadir/joint.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum nd_event_kind {
    ND_EVENT_CONTACT,       // Two bodies began to press on each other.
    ND_EVENT_SEPARATE,      // They parted, or one was destroyed.
    ND_EVENT_ENTER,         // B began to overlap the sensor A.
    ND_EVENT_LEAVE,         // It stopped, or one was destroyed.
    ND_EVENT_BREAK,         // A joint broke.
    ND_EVENT_JUMP,          // The character A jumped.
    ND_EVENT_LAND,          // It landed on B.
    ND_EVENT_CRUSH,         // B began to squeeze it with no way out.
    ND_EVENT_FIELD_CHANGE,  // Another field, or none, has come to act on A.
    ND_EVENT_PLANET_CHANGE, // A field of another planet has.
    ND_EVENT_LOST,          // A has had no gravity for the world's `lost_in_space_time`.
    ND_EVENT_OUT_OF_BOUNDS, // A's centre has left the world's `bounds`.
} nd_event_kind;

typedef struct nd_event {
    nd_event_kind kind;
    nd_body a, b; // Their handles may be stale by now.
    nd_joint joint;
    // For a contact.
    nd_point point;
    nd_vec3 normal; // From A toward B.
    float impulse;  // N s along the normal, for the whole impact.
                    // For a landing.
    float speed;    // Of its fall, against B.
    // For a change: the generations of the fields or planets, or 0. A field may be its own planet.
    uint32_t from, to;
} nd_event;

// Watching contacts and sensors takes time, so it is off until asked for. It changes no motion.
void nd_world_report_events(nd_world *world, bool on);

// The events of the last tick, in an order that is the same in every run. The list lasts until the
// world is next changed.
uint32_t nd_world_events(const nd_world *world, const nd_event **events);

#ifdef __cplusplus
}
#endif

#endif
