// The static and kinematic bodies around a contact or a query, among which seams are looked for.
#ifndef ND_SCENERY_H
#define ND_SCENERY_H

#include "scene.h"
#include "subshape_pairs.h"

// The neighbours of one static or kinematic body.
typedef struct nd_scenery {
    nd_neighbours neighbours; // Comes first, so that its raycast can find the rest.
    const nd_scene *scene;
    uint32_t body;
    // Whether another body is solid to whatever is touching `body`.
    bool (*admits)(const nd_scene *scene, uint32_t other, const void *context);
    const void *context;
} nd_scenery;

// Completes `scenery`, whose other fields are set. Returns its neighbours, for a collision query,
// or NULL if its body is dynamic or a sensor.
const nd_neighbours *nd_scenery_neighbours(nd_scenery *scenery);

// Sets up `scenery` for body A of a pair, and returns its neighbours as above.
const nd_neighbours *nd_pair_neighbours(nd_scenery *scenery, const nd_scene *scene,
                                        const nd_pair *pair);

#endif
