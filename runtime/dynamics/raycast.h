// A ray through a scene, for the layers that look for ground in each tick.
#ifndef ND_RAYCAST_H
#define ND_RAYCAST_H

#include "nearby_bodies.h"

// It passes through sensors.
typedef struct nd_ray {
    nd_point origin;
    nd_vec3 direction; // Of length 1.
    double distance;
    uint32_t layers;  // Bit n admits layer n.
    uint32_t ignored; // A body, or ND_NONE.
} nd_ray;

typedef struct nd_ray_hit {
    uint32_t body;
    nd_vec3 normal;
    double distance;
} nd_ray_hit;

// The nearest hit. With none, the body is ND_NONE. `vicinity` may be NULL.
nd_ray_hit nd_cast_ray_nearby(const nd_scene *scene, const nd_nearby_bodies *vicinity, nd_ray ray);

static inline nd_ray_hit nd_cast_ray(const nd_scene *scene, nd_ray ray) {
    return nd_cast_ray_nearby(scene, NULL, ray);
}

#endif
