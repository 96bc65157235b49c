// A raycast through a scene, for the subsystems that look for the ground in each tick.
#ifndef ND_RAYCAST_H
#define ND_RAYCAST_H

#include "nearby_bodies.h"

// A ray. It never hits sensors.
typedef struct nd_ray {
    nd_point origin;
    nd_vec3 direction; // A unit vector.
    double distance;
    uint32_t layers;  // Bit n admits layer n.
    uint32_t ignored; // A body to skip, or ND_NONE.
} nd_ray;

typedef struct nd_ray_hit {
    uint32_t body;
    nd_vec3 normal;
    double distance;
    uint32_t subshape; // The triangle or the part that was hit: see nd_surface_at.
} nd_ray_hit;

// Returns the nearest hit. If there is none, the hit's body is ND_NONE. `nearby` only makes the
// search faster, and may be NULL.
nd_ray_hit nd_cast_ray_nearby(const nd_scene *scene, const nd_nearby_bodies *nearby, nd_ray ray);

static inline nd_ray_hit nd_cast_ray(const nd_scene *scene, nd_ray ray) {
    return nd_cast_ray_nearby(scene, NULL, ray);
}

#endif
