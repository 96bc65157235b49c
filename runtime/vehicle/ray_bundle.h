// Casts a bundle of parallel rays, such as those of a hover rig, with one search for them all.
#ifndef ND_RAY_BUNDLE_H
#define ND_RAY_BUNDLE_H

#include "raycast.h"

#define ND_MAX_BUNDLE_RAYS 16

// The rays go along the -Y of a frame. Like an nd_ray, they never hit sensors.
typedef struct nd_ray_bundle {
    nd_pose frame;
    float distance;
    uint32_t layers;  // Bit n admits layer n.
    uint32_t ignored; // A body to skip, or ND_NONE.
    uint32_t count;
    nd_vec3 starts[ND_MAX_BUNDLE_RAYS]; // In the frame.
} nd_ray_bundle;

// Writes the nearest hit of each ray, as nd_cast_ray gives it.
void nd_cast_ray_bundle(const nd_scene *scene, const nd_ray_bundle *bundle, nd_ray_hit *hits);

#endif
