// Questions about where bodies are. They change nothing, so threads may ask them at once.
//
// `filter` may be NULL. Finding nothing is not a failure. Calls that list what they find set
// `*count` to how many there are, and write as many as `capacity` allows, in no stated order.
#ifndef NADIR_QUERY_H
#define NADIR_QUERY_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

// A ray, or a solid shape moved along one.
//
// A ray does not hit a convex piece that it starts inside. A shape that starts over 1 mm inside
// something hits it at distance 0, with the normal along the shortest way out; one that only
// touches hits only if it moves inward. Neither hits the back of a triangle.
typedef struct nd_cast {
    nd_point origin;
    nd_vec3 direction; // Of any length but zero.
    double distance;
    const nd_shape *shape; // NULL for a ray.
    nd_quat rotation;      // Of the shape.
} nd_cast;

typedef struct nd_filter {
    uint32_t layers; // Bit n admits layer n.
    const nd_body *ignore;
    uint32_t ignore_count;
    bool sensors; // Whether they count.
} nd_filter;

typedef struct nd_hit {
    nd_body body; // All zeros when nothing was hit.
    nd_point point;
    nd_vec3 normal;
    double distance;
} nd_hit;

// The nearest hit.
bool nd_world_cast(const nd_world *world, nd_cast cast, const nd_filter *filter, nd_hit *hit,
                   nd_error *error);

// The nearest hit on each body.
bool nd_world_cast_all(const nd_world *world, nd_cast cast, const nd_filter *filter, nd_hit *hits,
                       uint32_t capacity, uint32_t *count, nd_error *error);

// The bodies that overlap a solid shape. Each hit has the deepest point, on the body, with the
// normal out of the body there and the depth as its distance. A surface has no inside.
bool nd_world_overlap(const nd_world *world, const nd_shape *shape, nd_pose pose,
                      const nd_filter *filter, nd_hit *hits, uint32_t capacity, uint32_t *count,
                      nd_error *error);

typedef struct nd_body_contact {
    nd_body other;
    nd_point point;
    nd_vec3 normal; // Out of the other body.
    float force;    // N along the normal, at the end of the last tick that the two were awake.
} nd_body_contact;

// The points at which other bodies press on a body.
bool nd_body_contacts(const nd_world *world, nd_body body, nd_body_contact *contacts,
                      uint32_t capacity, uint32_t *count, nd_error *error);

typedef struct nd_explosion {
    nd_point position;
    float radius;
    float impulse; // N s, for a body at the very centre. It falls evenly to nothing at the radius.
} nd_explosion;

// Not a question: pushes each dynamic body away, at its nearest point.
bool nd_world_explode(nd_world *world, nd_explosion explosion, const nd_filter *filter,
                      nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
