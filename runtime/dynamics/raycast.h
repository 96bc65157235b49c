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

// Whether a ray that admits `layers` can hit a body.
static inline bool nd_stops_rays(const nd_rigid_body *body, uint32_t layers) {
    return (layers >> body->settings.layer & 1) && !body->settings.sensor &&
           !body->settings.intangible && !nd_is_seated(body);
}

// Returns the nearest hit. If there is none, the hit's body is ND_NONE.
nd_ray_hit nd_cast_ray(const nd_scene *scene, nd_ray ray);

#endif
