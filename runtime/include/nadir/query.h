// Questions about where bodies are. They change nothing, so threads may ask them at once.
#ifndef NADIR_QUERY_H
#define NADIR_QUERY_H

#include "nadir/body.h"

typedef struct nd_ray {
    nd_point origin;
    nd_vec3 direction; // Of any length but zero.
    double distance;
} nd_ray;

typedef struct nd_filter {
    uint32_t layers; // Bit n admits layer n.
    const nd_body *ignore;
    uint32_t ignore_count;
} nd_filter;

typedef struct nd_hit {
    nd_body body; // All zeros when nothing was hit.
    nd_point point;
    nd_vec3 normal;
    double distance;
} nd_hit;

// Finds the nearest hit. A ray does not hit a shape that it starts inside, nor the back of a
// triangle. `filter` may be NULL. A miss is not a failure.
bool nd_world_raycast(const nd_world *world, nd_ray ray, const nd_filter *filter, nd_hit *hit,
                      nd_error *error);

#endif
